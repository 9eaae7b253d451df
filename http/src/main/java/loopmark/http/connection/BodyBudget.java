package loopmark.http.connection;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the request bodies of a whole server. A body is charged from its announcement until its reply is written,
 * because the reply may be a copy that the client never reads.
 */
public final class BodyBudget {
    private final AtomicLong used = new AtomicLong();
    private final Limits limits;

    public BodyBudget(Limits limits) {
        this.limits = limits;
    }

    /** Grows one body's charge from {@code charged} to {@code total} bytes, or says why not. */
    public @Nullable Refusal charge(int charged, long total) {
        return total > limits.body() ? Refusal.BODY_TOO_LARGE : reserve(total - charged);
    }

    /** Charges {@code bytes} that the limit on one body does not apply to, or says why not. */
    public @Nullable Refusal reserve(long bytes) {
        if (used.addAndGet(bytes) > limits.allBodies()) {
            used.addAndGet(-bytes);
            return Refusal.TOO_MANY_BODIES;
        }
        return null;
    }

    public void refund(int bytes) {
        if (bytes != 0) {
            used.addAndGet(-bytes);
        }
    }

    public long used() {
        return used.get();
    }
}
