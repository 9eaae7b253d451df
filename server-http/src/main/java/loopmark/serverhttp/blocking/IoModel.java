package loopmark.serverhttp.blocking;

/** Who waits for a connection's bytes. */
public enum IoModel {
    /** Event loops, each for many connections. */
    NETTY,
    /** One thread, for one connection after another. */
    SINGLE_THREAD,
    /** A new thread for each connection. */
    THREAD_PER_CONNECTION,
    /** A fixed number of threads; further connections queue. */
    THREAD_POOL,
    /** A new virtual thread for each connection. */
    VIRTUAL_THREADS
}
