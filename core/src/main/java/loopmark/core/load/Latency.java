package loopmark.core.load;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import org.HdrHistogram.Histogram;

/**
 * The latencies of a run's right replies.
 *
 * @param histogram all of them in nanoseconds, as a compressed HdrHistogram in base64
 */
public record Latency(
        double p50Micros,
        double p90Micros,
        double p99Micros,
        double p999Micros,
        double maxMicros,
        double meanMicros,
        String histogram) {

    static Latency of(Histogram nanos) {
        ByteBuffer compressed = ByteBuffer.allocate(nanos.getNeededByteBufferCapacity());
        int length = nanos.encodeIntoCompressedByteBuffer(compressed);
        return new Latency(
                nanos.getValueAtPercentile(50) / 1e3,
                nanos.getValueAtPercentile(90) / 1e3,
                nanos.getValueAtPercentile(99) / 1e3,
                nanos.getValueAtPercentile(99.9) / 1e3,
                nanos.getMaxValue() / 1e3,
                nanos.getMean() / 1e3,
                Base64.getEncoder().encodeToString(Arrays.copyOf(compressed.array(), length)));
    }
}
