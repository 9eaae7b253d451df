package loopmark.clienthttp.hold;

/** What a held connection does while it is held. */
public enum HoldKind {
    /** Keep-alive after one request. Another request proves it alive. */
    IDLE,
    /** Waits for a topic's next message, and asks again after each. */
    LONG_POLL,
    /** Receives a topic's messages as server-sent events. */
    EVENT_STREAM,
    /** Silent after the handshake. An echo proves it alive. */
    WEBSOCKET;

    /** Whether one POST to the URL reaches all connections. */
    boolean subscribes() {
        return this == LONG_POLL || this == EVENT_STREAM;
    }
}
