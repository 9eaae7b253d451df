package loopmark.runner.scenario;

/** What a process is to the measurement. */
public enum Role {
    /** What is being measured. */
    SERVER,
    /** A database. */
    STORE,
    /** Anything else that the servers need. */
    BACKEND
}
