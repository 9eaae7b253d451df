package loopmark.mesh.frame;

/** The frames that have no body. */
public enum Signal {
    /** From the consumer: answer with your state, one of the three below. */
    PING(3),
    /** Send calls. */
    READY(4),
    /** Send none for now: the provider is away. */
    PAUSED(5),
    /** Send no more, and close the link when every call has its result. */
    LEAVING(6);

    final int type;

    Signal(int type) {
        this.type = type;
    }
}
