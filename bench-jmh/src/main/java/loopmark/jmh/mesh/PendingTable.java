package loopmark.jmh.mesh;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import loopmark.jmh.harness.Defaults;
import loopmark.mesh.link.PendingCalls;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Noting a new call and finding the oldest by its id, with 512 in flight. {@code -t 2} makes two loops of it. */
public class PendingTable extends Defaults {
    private static final int IN_FLIGHT = 512;

    /** What all loops would share. */
    @State(Scope.Benchmark)
    public static class Shared {
        final AtomicLong ids = new AtomicLong();
        final Map<Long, Object> calls = new ConcurrentHashMap<>();
    }

    private final PendingCalls<Object> own = new PendingCalls<>();
    private final long[] inFlight = new long[IN_FLIGHT];
    private int oldest;

    @Benchmark
    public @Nullable Object sharedMap(Shared shared) {
        long id = shared.ids.incrementAndGet();
        shared.calls.put(id, this);
        return shared.calls.remove(replaceOldest(id));
    }

    @Benchmark
    public @Nullable Object perLoop() {
        return own.remove(replaceOldest(own.add(this)));
    }

    private long replaceOldest(long id) {
        long answered = inFlight[oldest];
        inFlight[oldest] = id;
        oldest = (oldest + 1) % IN_FLIGHT;
        return answered;
    }
}
