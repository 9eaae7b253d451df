package loopmark.http.route;

/** Reads a request and gives an answer. It runs on an event loop, so it must not block. */
@FunctionalInterface
public interface Route {
    /** The request is valid only during this call: copy what is needed later. */
    Answer handle(Request request);
}
