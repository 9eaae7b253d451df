package loopmark.mesh.registry;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;

/** Completes {@code changed} at the first line of a watch that has events, and fails it if the watch ends before. */
record WatchLines(CompletableFuture<Void> changed) implements Flow.Subscriber<String> {
    @Override
    public void onSubscribe(Flow.Subscription lines) {
        lines.request(Long.MAX_VALUE);
    }

    // Keys and values are base64, so a quoted word can only be a field's name.
    @Override
    public void onNext(String line) {
        if (line.contains("\"events\"") || line.contains("\"compact_revision\"")) {
            changed.complete(null);
        } else if (line.contains("\"canceled\"") || line.contains("\"error\"")) {
            onError(new IOException(line));
        }
    }

    @Override
    public void onError(Throwable cause) {
        changed.completeExceptionally(cause);
    }

    @Override
    public void onComplete() {
        onError(new IOException("etcd ended it"));
    }
}
