package loopmark.activation.service;

/** The answer to a call, whatever protocol carries it: a status as HTTP numbers them, and a non-empty JSON object. */
public record Outcome(int status, String json) {
    static final Outcome VERIFIED = new Outcome(200, "{\"ok\":true}");
    static final Outcome WRONG_KEY = error(403, "devKey is not this device's key");
    static final Outcome WRONG_TOKEN = error(403, "pt is not this device's latest token");

    static Outcome activated(String token) {
        return new Outcome(200, "{\"pt\":\"" + token + "\"}");
    }

    static Outcome badRequest(String message) {
        return error(400, message);
    }

    static Outcome unavailable(String message) {
        return error(503, message);
    }

    // Messages are our own words and never a caller's or a store's, so there is nothing to escape or to leak.
    private static Outcome error(int status, String message) {
        return new Outcome(status, "{\"error\":\"" + message + "\"}");
    }
}
