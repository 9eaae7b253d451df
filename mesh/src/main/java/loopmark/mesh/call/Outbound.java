package loopmark.mesh.call;

/** The caller at the end of an agent's path, which owns connections. Only its loop touches it. */
public interface Outbound extends Caller {
    /** Answers the calls whose deadline has passed. */
    void expire(long now);

    /** Closes the connections, and answers every call, now and from now on, with a failure. */
    void close();
}
