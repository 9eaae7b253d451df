package loopmark.clienthttp.load;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import loopmark.clienthttp.net.Fault;
import org.jspecify.annotations.Nullable;

/** Connects one loop's lanes before a run, and stops at the first that fails. Other threads read it once finished. */
final class Opening {
    // Few enough for a small backlog, where a dropped SYN would cost a second.
    private static final int AT_ONCE = 64;

    private final List<Lane> lanes;
    private final CompletableFuture<Opening> finished = new CompletableFuture<>();
    private int started;
    private int settled;
    private int opened;
    private @Nullable Fault firstFault;

    Opening(List<Lane> lanes) {
        this.lanes = lanes;
    }

    void proceed() {
        while (firstFault == null && started < lanes.size() && started - settled < AT_ONCE) {
            lanes.get(started++).connect();
        }
        if (settled == started) {
            finished.complete(this);
        }
    }

    void settled(@Nullable Fault fault) {
        if (finished.isDone()) {
            return;
        }
        settled++;
        if (fault == null) {
            opened++;
        } else if (firstFault == null) {
            firstFault = fault;
        }
        proceed();
    }

    CompletableFuture<Opening> finished() {
        return finished;
    }

    int opened() {
        return opened;
    }

    Optional<Fault> firstFault() {
        return Optional.ofNullable(firstFault);
    }
}
