package loopmark.activation.service;

/** How calls reach the stores. */
public enum StoreCalls {
    /** One batch at a time, of whatever arrived while the last was in flight. */
    BATCHED,
    /** One operation on each store for each call. */
    ASYNC,
    /** Like {@link #ASYNC}, but the calling thread waits. It exists to be compared. */
    BLOCKING
}
