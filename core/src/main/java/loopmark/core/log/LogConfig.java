package loopmark.core.log;

import java.nio.file.Path;
import loopmark.core.cli.UsageError;

/** The request log's settings. On disk it takes at most {@code maxBytes} times {@code keep + 1}. */
public record LogConfig(LogMode mode, Path file, long maxBytes, int keep) {
    public LogConfig {
        UsageError.requireAtLeast("--log-max-size", maxBytes, RollingFile.BUFFER_BYTES);
        UsageError.requireBetween("--log-keep", keep, 1, 1_000);
    }
}
