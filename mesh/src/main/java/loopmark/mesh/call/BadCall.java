package loopmark.mesh.call;

/** A call that cannot be passed on, with the answer that its sender gets. */
public final class BadCall extends RuntimeException {
    private final int status;

    public BadCall(String message) {
        this(Result.BAD_CALL, message);
    }

    BadCall(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    public Result result() {
        return new Result(status, String.valueOf(getMessage()));
    }
}
