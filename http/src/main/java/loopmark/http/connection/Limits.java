package loopmark.http.connection;

import java.time.Duration;
import loopmark.core.cli.UsageError;

/** What one client may cost. Sizes are in bytes. An idle timeout of zero is none. */
public record Limits(
        int requestLine,
        int headers,
        int body,
        long allBodies,
        Duration requestTimeout,
        Duration writeTimeout,
        Duration idleTimeout,
        long connections) {
    /** At this many unanswered requests a connection is not read from; in HTTP/2 it is the number of streams. */
    public static final int UNANSWERED = 128;

    private static final int MOST_HEAD_BYTES = 16 << 20;

    public Limits {
        UsageError.requireBetween("--max-request-line", requestLine, 16, MOST_HEAD_BYTES);
        UsageError.requireBetween("--max-headers", headers, 16, MOST_HEAD_BYTES);
        UsageError.requireBetween("--max-body", body, 0, 1 << 30);
        UsageError.requireAtLeast("--max-connections", connections, 1);
        requirePositive("--request-timeout", requestTimeout);
        requirePositive("--write-timeout", writeTimeout);
    }

    private static void requirePositive(String option, Duration timeout) {
        if (timeout.isZero()) {
            throw new UsageError(option + " must be longer than 0s");
        }
    }
}
