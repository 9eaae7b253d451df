package loopmark.runner.engine;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import loopmark.core.cli.Units;
import loopmark.runner.driver.DriverResult;
import loopmark.runner.driver.LoadSender;
import loopmark.runner.results.Problems;

/** Sends load until throughput and compilers are steady. It remembers how long the scenario's earlier starts needed. */
public final class WarmUp {
    private static final Duration SLICE = Duration.ofMillis(200);

    /** A runtime whose compiler cannot be seen gets this long to show that it speeds up. */
    private static final double FIRST_START_SECONDS = 2;

    /** Closing and opening connections makes a JVM compile its hot code again, which must not wait for a round. */
    private static final Set<Integer> RECONNECT_AFTER = Set.of(1, 4);

    private final Set<String> seen = new HashSet<>();
    private double longestRampSeconds;

    WarmUp() {}

    /** Leaves the sender's connections open; {@code inspect} sees what each slice counted. */
    public void untilSteady(RunningVariant start, LoadSender sender, Consumer<DriverResult> inspect) {
        boolean first = seen.add(start.plan().variant().name());
        // The same for every variant, so that none is measured warmer than another.
        double leastSeconds = Math.max(first ? FIRST_START_SECONDS : 0, 2 * longestRampSeconds);
        Duration cap = start.warmUpLimit();
        Duration slice = Collections.min(List.of(SLICE, start.duration(), cap));
        Steadiness steadiness = new Steadiness();
        long deadline = System.nanoTime() + cap.toNanos();
        sender.open();
        Window window = Window.open(start.plan().placement().server(), start.watched());
        for (int count = 1;
                (steadiness.doubt().isPresent() || steadiness.seconds() < leastSeconds)
                        && deadline - System.nanoTime() > 0;
                count++) {
            DriverResult result = sender.warm(slice);
            steadiness.add(result.seconds(), result.rps(), JitActivity.during(window.lap(), start.watched(), result));
            inspect.accept(result);
            if (first) {
                start.data().warmup(result.seconds(), result.rps());
            }
            start.requireAlive();
            if (first && RECONNECT_AFTER.contains(count)) {
                sender.close();
                sender.open();
            }
        }
        if (first) {
            longestRampSeconds = Math.max(longestRampSeconds, steadiness.unexplainedRampSeconds());
        }
        steadiness
                .doubt()
                .ifPresent(why -> start.data()
                        .problem(
                                Problems.NOT_WARM,
                                "When the warm-up reached its cap of "
                                        + Units.format(cap.truncatedTo(ChronoUnit.MILLIS)) + ", " + why
                                        + "; raise --warmup."));
    }
}
