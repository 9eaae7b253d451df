package loopmark.core.transport;

/** When written replies go to the kernel. */
public enum Flush {
    /** Once for all that a read or a turn of the loop produced. */
    BATCH,
    /** After every reply, as {@code writeAndFlush} does. */
    EACH
}
