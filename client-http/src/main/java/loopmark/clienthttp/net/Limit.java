package loopmark.clienthttp.net;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import loopmark.core.cli.Failure;

/** What can keep a client from opening one more connection. */
public enum Limit {
    CLIENT_DESCRIPTORS("the client has run out of file descriptors: raise its `ulimit -n`, or run several clients"),
    SERVER_DESCRIPTORS("the server's kernel completes connections that the server never answers, as when it has run"
            + " out of file descriptors: raise its `ulimit -n`, or run several servers"),
    PORTS("the client has run out of ports, or --source is not an address of this host: give more --source"
            + " addresses, or widen net.ipv4.ip_local_port_range"),
    BACKLOG("connection attempts go unanswered, as when the server's backlog is full: lower --ramp, or raise the"
            + " backlog and net.core.somaxconn"),
    CONNECTION_TRACKING("this host's connection tracking table is full: raise net.netfilter.nf_conntrack_max"),
    SERVER_REFUSES("the server turns new connections away: see its --max-connections and its `ulimit -n`");

    // The JVM opens files of its own now and then, and fails badly when it cannot.
    private static final int SPARE_DESCRIPTORS = 32;
    private static final double FULL = 0.98;
    private static final Path NETFILTER = Path.of("/proc/sys/net/netfilter");

    private final String explanation;

    Limit(String explanation) {
        this.explanation = explanation;
    }

    public String explanation() {
        return explanation;
    }

    /** The limit that an error of socket(), bind() or connect() stands for. Netty keeps only the error's text. */
    public static Optional<Limit> behind(Throwable error) {
        String text = Failure.reason(error).toLowerCase(Locale.ROOT);
        if (text.contains("too many open files")) {
            return Optional.of(CLIENT_DESCRIPTORS);
        }
        if (text.contains("assign requested address") || text.contains("already in use")) {
            return Optional.of(PORTS);
        }
        return Optional.empty();
    }

    /** The limit behind connection attempts that get no answer at all. It reads files: not for an event loop. */
    public static Limit behindSilence() {
        return behindSilence(NETFILTER);
    }

    static Limit behindSilence(Path netfilter) {
        try {
            long tracked = number(netfilter.resolve("nf_conntrack_count"));
            long most = number(netfilter.resolve("nf_conntrack_max"));
            return most > 0 && tracked >= most * FULL ? CONNECTION_TRACKING : BACKLOG;
        } catch (IOException | NumberFormatException notTracking) {
            return BACKLOG;
        }
    }

    /** How many more sockets this process may open. */
    public static long descriptorsLeft() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? Math.max(0, unix.getMaxFileDescriptorCount() - unix.getOpenFileDescriptorCount() - SPARE_DESCRIPTORS)
                : Integer.MAX_VALUE;
    }

    private static long number(Path file) throws IOException {
        // Line by line, because a sysctl file gives its value only to a first read that is large enough.
        return Long.parseLong(String.join("", Files.readAllLines(file)).strip());
    }
}
