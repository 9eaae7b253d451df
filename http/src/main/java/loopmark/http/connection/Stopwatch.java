package loopmark.http.connection;

import java.time.Duration;

/** Times one wait. */
public final class Stopwatch {
    private long since;
    private boolean running;

    /** Starts, unless it is running. */
    public void start() {
        if (!running) {
            restart();
        }
    }

    public void restart() {
        since = System.nanoTime();
        running = true;
    }

    public void stop() {
        running = false;
    }

    public boolean isRunning() {
        return running;
    }

    public long elapsedNanos(long nowNanos) {
        return nowNanos - since;
    }

    public boolean exceeds(Duration limit, long nowNanos) {
        return running && elapsedNanos(nowNanos) >= limit.toNanos();
    }
}
