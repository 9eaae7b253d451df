package loopmark.serverhttp.routes;

/** Which thread sleeps for {@code /block}. */
public enum BlockingWork {
    /** One of a bounded pool. */
    POOL,
    /** The thread that read the request. On an event loop that stalls every other connection, which is its price. */
    INLINE,
    /** A new virtual thread. */
    VIRTUAL
}
