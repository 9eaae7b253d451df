package loopmark.core.metrics;

import com.sun.management.ThreadMXBean;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufAllocatorMetricProvider;
import io.prometheus.metrics.instrumentation.jvm.JvmBufferPoolMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmCompilationMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import javax.management.JMException;

/** The JVM's own figures. Thread states are left out: reading them stops every thread. */
public final class JvmMeters {
    private JvmMeters() {}

    public static void register(Metrics metrics, ByteBufAllocator allocator) {
        ProcessMetrics.builder().register(metrics.registry());
        JvmMemoryMetrics.builder().register(metrics.registry());
        JvmBufferPoolMetrics.builder().register(metrics.registry());
        JvmGarbageCollectorMetrics.builder().register(metrics.registry());
        JvmCompilationMetrics.builder().register(metrics.registry());
        if (ManagementFactory.getThreadMXBean() instanceof ThreadMXBean threads) {
            metrics.counter("loopmark_allocated_bytes_total", "Heap bytes allocated", () -> allocatedBytes(threads));
        }
        if (allocator instanceof ByteBufAllocatorMetricProvider provider) {
            metrics.gauge(
                    "loopmark_direct_memory_bytes",
                    "Direct memory held by Netty's allocator",
                    () -> provider.metric().usedDirectMemory());
        }
    }

    private static long allocatedBytes(ThreadMXBean threads) {
        try {
            // Includes threads that have ended, but is missing from the first builds of JDK 17.
            return (Long) ManagementFactory.getPlatformMBeanServer()
                    .getAttribute(threads.getObjectName(), "TotalThreadAllocatedBytes");
        } catch (JMException missing) {
            return Arrays.stream(threads.getThreadAllocatedBytes(threads.getAllThreadIds()))
                    .filter(bytes -> bytes > 0)
                    .sum();
        }
    }
}
