package loopmark.activation.store;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Which key each device has. A device's key never changes. */
public interface DeviceStore extends Store {
    /** A number of calls that presented one key for one device. */
    record Claim(String devSn, KeyHash keyHash, int calls) {}

    /** What became of a claim. */
    enum Verdict {
        ACCEPTED,
        WRONG_KEY,
        NO_ROOM
    }

    /** Registers the new devices and checks the keys of the others. No two claims have the same hash. */
    CompletableFuture<List<Verdict>> activate(List<Claim> claims);
}
