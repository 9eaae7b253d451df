package loopmark.core.load;

/** Sends whenever there is room, so the server sets the pace. Latency counts from the send. */
final class ClosedLoop implements Pacer {
    private final long startNanos;
    private final long durationNanos;
    private long remaining;
    private long lastNanos;

    ClosedLoop(long startNanos, long requests, long durationNanos) {
        this.startNanos = startNanos;
        this.durationNanos = durationNanos;
        remaining = requests;
        lastNanos = startNanos;
    }

    @Override
    public boolean isDue(long now) {
        return !isFinished(now);
    }

    @Override
    public long take(long now) {
        remaining--;
        lastNanos = now;
        return now;
    }

    @Override
    public long nanosUntilDue(long now) {
        return 0;
    }

    @Override
    public boolean isFinished(long now) {
        return remaining == 0 || now - startNanos >= durationNanos;
    }

    @Override
    public long endNanos() {
        return remaining == 0 ? lastNanos : startNanos + durationNanos;
    }

    @Override
    public boolean heldRate() {
        return true;
    }
}
