package loopmark.mesh.link;

/** What the two agents speak with each other. */
public enum LinkKind {
    /** Frames with a fixed header, many calls at once on a connection. */
    BINARY,
    /** The form again, over HTTP/1.1, with a connection for each call in flight. */
    HTTP
}
