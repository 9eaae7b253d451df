package loopmark.activation.store;

/**
 * A store's operations may be called from any thread and never block. Each takes a list, and gives its results in the
 * same order. Cancelling the future says that nobody waits for it any more.
 */
public interface Store extends AutoCloseable {
    /** What a 503 calls this store. */
    String name();

    /** Whether an operation takes a round trip. If not, its future is complete when it is returned. */
    boolean remote();

    @Override
    void close();
}
