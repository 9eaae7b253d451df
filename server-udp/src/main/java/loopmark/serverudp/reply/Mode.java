package loopmark.serverudp.reply;

/** What the server answers. */
public enum Mode {
    /** A fixed token, and how many requests the socket has had. */
    COUNT,
    /** The datagram itself. */
    ECHO,
    /** The outcome of a device activation. */
    ACTIVATE
}
