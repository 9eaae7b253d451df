package loopmark.http.server;

import java.time.Duration;
import loopmark.core.cli.ByteSize;
import loopmark.core.transport.Flush;
import loopmark.core.transport.TcpOptions;
import loopmark.http.connection.Codec;
import loopmark.http.connection.Limits;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The switches and limits of an HTTP server, as a picocli mixin. */
public final class HttpOptions {
    private static final String DEFAULT = " (default: ${DEFAULT-VALUE}).";

    @Option(names = "--codec", paramLabel = "NAME", description = "tuned (default), or stock for Netty's own codecs.")
    private Codec codec = Codec.TUNED;

    @Option(
            names = "--flush",
            paramLabel = "WHEN",
            description = "batch (default): once per read. each: once per reply.")
    private Flush flush = Flush.BATCH;

    @Mixin
    private TcpOptions tcp = new TcpOptions();

    @Option(names = "--max-request-line", paramLabel = "SIZE", description = "Longer gets 414" + DEFAULT)
    private ByteSize maxRequestLine = ByteSize.parse("8KiB");

    @Option(names = "--max-headers", paramLabel = "SIZE", description = "Larger gets 431" + DEFAULT)
    private ByteSize maxHeaders = ByteSize.parse("32KiB");

    @Option(names = "--max-body", paramLabel = "SIZE", description = "Larger gets 413" + DEFAULT)
    private ByteSize maxBody = ByteSize.parse("10MiB");

    @Option(names = "--max-bodies", paramLabel = "SIZE", description = "All bodies in memory; more gets 503" + DEFAULT)
    private ByteSize maxBodies = ByteSize.parse("64MiB");

    @Option(
            names = "--request-timeout",
            paramLabel = "DURATION",
            description = "From a request's first byte to its last; longer gets 408 (default: 30s).")
    private Duration requestTimeout = Duration.ofSeconds(30);

    @Option(
            names = "--write-timeout",
            paramLabel = "DURATION",
            description = "Close a client that reads nothing for this long (default: 30s).")
    private Duration writeTimeout = Duration.ofSeconds(30);

    @Option(
            names = "--idle-timeout",
            paramLabel = "DURATION",
            description = "Close a connection with no request for this long (default: 0s, never).")
    private Duration idleTimeout = Duration.ZERO;

    @Option(
            names = "--max-connections",
            paramLabel = "N",
            description = "Close any beyond these at once (default: no limit).")
    private @Nullable Long maxConnections;

    public Codec codec() {
        return codec;
    }

    public Flush flush() {
        return flush;
    }

    public TcpOptions tcp() {
        return tcp;
    }

    public Limits limits() {
        return new Limits(
                maxRequestLine.asInt("--max-request-line"),
                maxHeaders.asInt("--max-headers"),
                maxBody.asInt("--max-body"),
                maxBodies.bytes(),
                requestTimeout,
                writeTimeout,
                idleTimeout,
                maxConnections == null ? Long.MAX_VALUE : maxConnections);
    }
}
