package loopmark.activation.store;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Each device's latest token, until it expires. */
public interface SessionStore extends Store {
    /** A device and its new token. */
    record Session(String devSn, String token) {}

    /** Replaces the devices' tokens, and says for each whether there was room. */
    CompletableFuture<List<Boolean>> put(List<Session> sessions);

    CompletableFuture<List<Optional<String>>> tokensOf(List<String> devSns);
}
