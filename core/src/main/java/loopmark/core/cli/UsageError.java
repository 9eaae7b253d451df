package loopmark.core.cli;

/** Ends a program with exit code 2. The message names the option. */
public class UsageError extends IllegalArgumentException {
    public UsageError(String message) {
        super(message);
    }

    public static void requireAtLeast(String option, long value, long least) {
        if (value < least) {
            throw new UsageError(option + " must be " + least + " or more: " + value);
        }
    }

    public static void requireBetween(String option, long value, long least, long most) {
        if (value < least || value > most) {
            throw new UsageError(option + " must be from " + least + " to " + most + ": " + value);
        }
    }
}
