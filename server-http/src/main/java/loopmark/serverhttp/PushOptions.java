package loopmark.serverhttp;

import java.time.Duration;
import loopmark.core.cli.ByteSize;
import loopmark.core.cli.UsageError;
import loopmark.serverhttp.comet.CometConfig;
import picocli.CommandLine.Option;

/** The flags of WebSocket and Comet. */
final class PushOptions {
    /** A WebSocket ping may be this long. */
    private static final int LEAST_MESSAGE = 125;

    /** An event can be seven times as long as its message, and must fit in an array. */
    private static final int MOST_MESSAGE = 256 << 20;

    @Option(
            names = "--max-message",
            paramLabel = "SIZE",
            description = "A larger WebSocket message gets close 1009, a Comet one 413 (default: ${DEFAULT-VALUE}).")
    private ByteSize maxMessage = ByteSize.parse("1MiB");

    @Option(
            names = "--comet-timeout",
            paramLabel = "DURATION",
            description = "A long poll gets 204 after this long (default: 30s).")
    private Duration cometTimeout = Duration.ofSeconds(30);

    @Option(
            names = "--comet-backlog",
            paramLabel = "SIZE",
            description = "Drop an event stream that is further behind than this (default: ${DEFAULT-VALUE}).")
    private ByteSize cometBacklog = ByteSize.parse("1MiB");

    int maxMessage() {
        int bytes = maxMessage.asInt("--max-message");
        UsageError.requireBetween("--max-message", bytes, LEAST_MESSAGE, MOST_MESSAGE);
        return bytes;
    }

    CometConfig comet() {
        return new CometConfig(cometTimeout, maxMessage(), cometBacklog.bytes());
    }
}
