package loopmark.mesh.consumer;

import java.util.concurrent.CompletableFuture;
import loopmark.mesh.call.Outbound;

/** One loop's way to one provider agent. Only that loop touches it. */
interface Link extends Outbound {
    /** Whether the agent is there and wants calls. */
    boolean isReady();

    /** Calls that were sent and have no result yet. */
    int inFlight();

    /** Completes when it is first known whether the agent is there. */
    CompletableFuture<Void> settled();
}
