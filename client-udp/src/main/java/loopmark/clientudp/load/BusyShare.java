package loopmark.clientudp.load;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** How much of the time one thread spends on a CPU. That thread calls both methods. */
final class BusyShare {
    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private long startCpuNanos;
    private long startNanos;

    void start() {
        startCpuNanos = threads.getCurrentThreadCpuTime();
        startNanos = System.nanoTime();
    }

    double sinceStart() {
        double cpuNanos = (double) (threads.getCurrentThreadCpuTime() - startCpuNanos);
        return Math.min(1, cpuNanos / Math.max(1, System.nanoTime() - startNanos));
    }
}
