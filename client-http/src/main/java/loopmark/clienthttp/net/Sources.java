package loopmark.clienthttp.net;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks each connection's source address. One address reaches one server port only as often as it has ports. */
final class Sources {
    // Linux offers about 28,000 ports, searches slowly once half are taken, and keeps closed ones for a minute.
    private static final int CONNECTIONS_PER_LOOPBACK_ADDRESS = 10_000;
    private static final int LOOPBACK_ADDRESSES = 254;

    private final List<InetAddress> given;
    private final boolean ownsLoopbackRange;

    Sources(List<InetAddress> given, InetAddress server) {
        this.given = given;
        // Only Linux answers on all of 127.0.0.0/8 without an alias for each address.
        ownsLoopbackRange = server instanceof Inet4Address
                && server.isLoopbackAddress()
                && "Linux".equals(System.getProperty("os.name"));
    }

    /** The address to bind connection {@code number} to, or null to leave the choice to the kernel. */
    @Nullable
    InetSocketAddress of(int number) {
        if (!given.isEmpty()) {
            return new InetSocketAddress(given.get(number % given.size()), 0);
        }
        int group = number / CONNECTIONS_PER_LOOPBACK_ADDRESS % LOOPBACK_ADDRESSES;
        return ownsLoopbackRange && group > 0 ? new InetSocketAddress("127.0.0." + (1 + group), 0) : null;
    }
}
