package loopmark.core.load;

import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import loopmark.core.time.Parking;

/**
 * Sends several loads in turns, so that a host whose speed changes from moment to moment treats them all alike. Each
 * load's clock runs only during its own turns.
 */
final class Turns {
    // Multiples of a load's share. It keeps the others company for a little longer, but not through many timeouts.
    private static final double MOST_LOAD = 1.1;
    private static final double MOST_TIME = 2;

    // A turn does not catch up after a stall of the host, as an unbroken schedule would. So the grace is wider.
    private static final double RATE_GRACE_SHARE = 0.1;
    private static final long RATE_GRACE_NANOS = 50_000_000;

    /** An open load, and its pace. */
    record Paced(OpenLoad load, Limits limits) {}

    private Turns() {}

    static List<LoadResult> send(List<Paced> loads, Order.Send order, Random random) {
        List<Participant> all =
                loads.stream().map(load -> new Participant(load, order)).toList();
        List<Participant> waiting = new ArrayList<>(all);
        while (waiting.stream().anyMatch(Participant::needsMore)) {
            // A fixed sequence would give some loads two turns in a row, on warm caches, and others never.
            Collections.shuffle(waiting, random);
            waiting.forEach(Participant::takeTurn);
            waiting.removeIf(Participant::hasOverrun);
        }
        all.forEach(Participant::stop);
        double allCpuNanos = all.stream().mapToDouble(each -> each.cpuNanos).sum();
        return all.stream()
                .map(each -> each.result(allCpuNanos > 0 ? each.cpuNanos / allCpuNanos : 1))
                .toList();
    }

    private static final class Participant {
        private final OpenLoad load;
        private final Order.Send order;
        private final boolean singleTurn;
        private final Limits turn;
        private final Measurement measurement;
        private long cpuNanos;
        private long wallNanos;
        private int turns;

        Participant(Paced paced, Order.Send order) {
            this.order = order;
            load = paced.load();
            singleTurn = order.requests() != null || order.turnNanos() >= order.nanos();
            if (order.requests() != null) {
                turn = paced.limits().counting(order.requests());
            } else if (singleTurn) {
                turn = paced.limits().lasting(Duration.ofNanos(order.nanos()));
            } else {
                // Equal turns that add up to the whole.
                long count = Math.round((double) order.nanos() / order.turnNanos());
                turn = paced.limits().forTurn(Duration.ofNanos(order.nanos() / count));
            }
            measurement = new Measurement(turn, new PrintWriter(Writer.nullWriter()));
            load.begin(measurement);
            cpuNanos = -load.cpuNanos();
            measurement.start();
        }

        boolean needsMore() {
            return turns == 0 || (!singleTurn && measurement.elapsedNanos() + order.turnNanos() / 2 < order.nanos());
        }

        boolean hasOverrun() {
            return measurement.elapsedNanos() > MOST_LOAD * order.nanos() || wallNanos > MOST_TIME * order.nanos();
        }

        void takeTurn() {
            long start = measurement.resume();
            long elapsedBefore = measurement.elapsedNanos();
            measurement.awaitTurn(load.turn(turn, start));
            if (turn.isOpenLoop() && !singleTurn) {
                // Without the gap after the last request, short turns would exceed the rate.
                Parking.until(start + measurement.elapsedNanos() - elapsedBefore);
            }
            wallNanos += System.nanoTime() - start;
            turns++;
        }

        void stop() {
            measurement.stop();
            cpuNanos += load.cpuNanos();
        }

        LoadResult result(double shareOfCpu) {
            if (turn.isOpenLoop() && !singleTurn) {
                double scheduledNanos = 1e9 * turns * turn.requests() / turn.rate();
                measurement.heldRate(measurement.sent() == turns * turn.requests()
                        && measurement.elapsedNanos() <= scheduledNanos * (1 + RATE_GRACE_SHARE) + RATE_GRACE_NANOS);
            }
            if (needsMore()) {
                measurement.note("A load was cut short, because waiting for its replies held up its turns.");
            }
            measurement.shareOfCpu(shareOfCpu);
            load.end(measurement);
            return measurement.result();
        }
    }
}
