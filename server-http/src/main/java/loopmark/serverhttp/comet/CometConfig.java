package loopmark.serverhttp.comet;

import java.time.Duration;
import loopmark.core.cli.UsageError;

/** How long a poll waits, and in bytes how large a message and a stream's unsent events may be. */
public record CometConfig(Duration timeout, int maxMessage, long backlog) {
    public CometConfig {
        if (timeout.isZero()) {
            throw new UsageError("--comet-timeout must be longer than 0s");
        }
    }
}
