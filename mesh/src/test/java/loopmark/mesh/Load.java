package loopmark.mesh;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import loopmark.mesh.call.Result;

/** Steady calls in the background. Closing it asserts that each got an answer, and none a wrong one. */
final class Load implements AutoCloseable {
    private static final int CALLERS = 8;
    private static final int STREAK = 5 * CALLERS;
    private static final long PAUSE_AFTER_FAILURE_NANOS = 20_000_000;

    private final AtomicInteger sent = new AtomicInteger();
    private final AtomicInteger rightInARow = new AtomicInteger();
    private final Queue<Result> failures = new ConcurrentLinkedQueue<>();
    private final List<CompletableFuture<Void>> callers;
    private volatile boolean running = true;

    Load(Calls calls) {
        callers = IntStream.range(0, CALLERS)
                .mapToObj(i -> CompletableFuture.runAsync(() -> call(calls), task -> new Thread(task).start()))
                .toList();
    }

    /** Waits for a run of right answers that starts after now. */
    void awaitTraffic() {
        rightInARow.set(0);
        Calls.eventually().until(() -> rightInARow.get() >= STREAK);
    }

    List<Result> failures() {
        return List.copyOf(failures);
    }

    @Override
    public void close() {
        running = false;
        callers.forEach(CompletableFuture::join);
    }

    private void call(Calls calls) {
        while (running) {
            String parameter = "call " + sent.incrementAndGet();
            Result result = calls.hash(parameter).join();
            if (result.status() == Result.OK) {
                assertThat(result.text()).isEqualTo(Integer.toString(parameter.hashCode()));
                rightInARow.incrementAndGet();
            } else {
                assertThat(result.status()).as(result.text()).isIn(502, 503, 504);
                failures.add(result);
                rightInARow.set(0);
                LockSupport.parkNanos(PAUSE_AFTER_FAILURE_NANOS);
            }
        }
    }
}
