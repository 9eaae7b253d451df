package loopmark.serverhttp;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.function.Consumer;
import loopmark.core.time.Parking;

/** Blocks an event loop for part of each second, which gives a load generator a known latency to find. */
final class Stall {
    static final Duration PERIOD = Duration.ofSeconds(1);

    private Stall() {}

    /** A fixed delay, since a fixed rate would make up for every stall that a paused process has missed. */
    static void schedule(EventExecutor loop, Duration length, Consumer<Duration> block) {
        loop.scheduleWithFixedDelay(
                () -> block.accept(length),
                PERIOD.toNanos(),
                PERIOD.minus(length).toNanos(),
                NANOSECONDS);
    }

    static void block(Duration length) {
        Parking.until(System.nanoTime() + length.toNanos());
    }
}
