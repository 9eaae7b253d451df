package loopmark.activation.service;

import io.netty.util.concurrent.EventExecutor;
import java.util.function.Consumer;

/**
 * A call that waits for its outcome. Once it is part of a {@link Flight}, only that flight's thread touches it.
 *
 * @param <S> what the device proves itself with
 */
final class Call<S> {
    final String devSn;
    final S proof;
    final long deadlineNanos;
    final EventExecutor loop;
    final Consumer<Outcome> done;
    boolean answered;

    Call(String devSn, S proof, long deadlineNanos, EventExecutor loop, Consumer<Outcome> done) {
        this.devSn = devSn;
        this.proof = proof;
        this.deadlineNanos = deadlineNanos;
        this.loop = loop;
        this.done = done;
    }
}
