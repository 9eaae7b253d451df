package loopmark.http.connection;

/** Whose code reads and writes the wire. */
public enum Codec {
    /** Ours, for the common case. */
    TUNED,
    /** Netty's. */
    STOCK
}
