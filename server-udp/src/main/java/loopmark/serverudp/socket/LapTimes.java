package loopmark.serverudp.socket;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Locale;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import loopmark.core.metrics.Metrics;

/** {@code --report-every}: prints from a thread of its own, so that a slow terminal cannot hold up an event loop. */
final class LapTimes implements AutoCloseable {
    private static final int WAITING_LINES = 4096;
    private static final long STOP_MILLIS = 500;

    private final long every;
    private final Consumer<String> out;
    private final ThreadPoolExecutor printer;

    LapTimes(long every, Consumer<String> out, Metrics metrics) {
        this.every = every;
        this.out = out;
        printer = new ThreadPoolExecutor(
                1,
                1,
                0,
                MILLISECONDS,
                new ArrayBlockingQueue<>(WAITING_LINES),
                new DefaultThreadFactory("report", true),
                (line, full) -> metrics.error("report_dropped"));
    }

    /** The stopwatch of one socket, to be told of each request by that socket's loop. */
    Runnable stopwatch(int socket) {
        return every == 0 ? () -> {} : new Stopwatch(socket);
    }

    @Override
    public void close() throws InterruptedException {
        printer.shutdown();
        printer.awaitTermination(STOP_MILLIS, MILLISECONDS);
    }

    private String line(int socket, long last, long nanos) {
        return String.format(
                Locale.ROOT, "socket %d: requests %d to %d took %.3f ms", socket, last - every + 1, last, nanos / 1e6);
    }

    private final class Stopwatch implements Runnable {
        private final int socket;
        private long requests;
        private long lapEnd;
        private long lapStartNanos;

        Stopwatch(int socket) {
            this.socket = socket;
        }

        // A lap starts at its first request, so the idle time between two runs of a client is in neither.
        @Override
        public void run() {
            if (requests++ == lapEnd) {
                lapEnd += every;
                lapStartNanos = System.nanoTime();
            }
            if (requests == lapEnd) {
                long last = requests;
                long nanos = System.nanoTime() - lapStartNanos;
                printer.execute(() -> out.accept(line(socket, last, nanos)));
            }
        }
    }
}
