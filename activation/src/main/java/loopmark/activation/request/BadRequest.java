package loopmark.activation.request;

/** A request that the caller must mend. The message names the field and never quotes the caller's text. */
public final class BadRequest extends Exception {
    BadRequest(String message) {
        // A flood of bad requests should not pay for stack traces.
        super(message, null, false, false);
    }

    public String explanation() {
        return String.valueOf(getMessage());
    }
}
