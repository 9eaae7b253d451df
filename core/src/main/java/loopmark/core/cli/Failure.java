package loopmark.core.cli;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Ends a program with exit code 1 and one line: the cause, and what to do about it. */
public class Failure extends RuntimeException {
    // How Netty's native transports begin a message: "bind(..) failed with error(-98): ".
    private static final Pattern SYSTEM_CALL = Pattern.compile("^\\w+\\(\\.\\.\\) failed[^:]*: ");

    public Failure(String message) {
        super(message);
    }

    public Failure(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** The innermost cause of {@code error}, in words and on one line. */
    public static String reason(Throwable error) {
        Throwable root = rootCause(error);
        String message = root.getMessage();
        return message == null
                ? root.getClass().getSimpleName()
                : SYSTEM_CALL.matcher(message).replaceFirst("").replaceAll("\\s*\\R\\s*", " ");
    }

    public static Throwable rootCause(Throwable error) {
        Throwable root = error;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return root;
    }
}
