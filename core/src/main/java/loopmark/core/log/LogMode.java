package loopmark.core.log;

/** Which thread writes a request's log line, if any does. */
public enum LogMode {
    OFF,
    /** The request's own thread, with a system call per line. */
    SYNC,
    /** A background thread, fed through the Disruptor, with a system call per batch. */
    ASYNC
}
