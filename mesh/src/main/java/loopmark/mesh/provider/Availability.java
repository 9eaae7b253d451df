package loopmark.mesh.provider;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Whether every lane can reach the provider. Consumers are told: an agent that refuses at once has the fewest calls in
 * flight, and would otherwise draw them all.
 */
final class Availability {
    private static final long SETTLE_SECONDS = 5;

    private final Map<Lane, Boolean> open = new ConcurrentHashMap<>();
    private final CompletableFuture<Void> settled = new CompletableFuture<>();
    private final int lanes;
    private volatile Runnable onChange = () -> {};

    Availability(int lanes) {
        this.lanes = lanes;
    }

    void report(Lane lane, boolean isOpen) {
        Boolean before = open.put(lane, isOpen);
        if (open.size() == lanes) {
            settled.complete(null);
        }
        if (before == null || before != isOpen) {
            onChange.run();
        }
    }

    boolean isAvailable() {
        return open.size() == lanes && !open.containsValue(false);
    }

    /** {@code listener} runs on the loop of the lane that changed. */
    void onChange(Runnable listener) {
        onChange = listener;
    }

    /** Waits until each lane has tried once. */
    void awaitFirstAttempts() {
        settled.completeOnTimeout(null, SETTLE_SECONDS, SECONDS).join();
    }
}
