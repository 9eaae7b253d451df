package loopmark.runner.driver;

/** A driver gave no result. The message says what it did instead. */
public final class DriverFailure extends RuntimeException {
    public DriverFailure(String message) {
        super(message);
    }
}
