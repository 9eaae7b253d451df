package loopmark.clientudp.message;

/** The server's mode, which decides what is sent and which reply is right. */
public enum Mode {
    /** Count or echo: both take the same requests. */
    ANY,
    COUNT,
    ECHO,
    ACTIVATE
}
