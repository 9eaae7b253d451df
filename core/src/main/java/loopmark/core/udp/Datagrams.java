package loopmark.core.udp;

import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Collections;
import java.util.List;

/** The limits on a datagram's size. */
public final class Datagrams {
    /** The largest payload that IPv4 carries. */
    public static final int MAX_BYTES = 65_507;

    /** The most datagrams that every kernel with GSO takes as one packet. */
    public static final int MAX_SEGMENTS = 64;

    private static final int IPV6_AND_UDP_HEADERS = 40 + 8;
    private static final int LEAST_IPV6_MTU = 1280;

    private Datagrams() {}

    /** The longest payload that leaves {@code local} unfragmented; for a wildcard, on whichever interface. */
    static int longestUnfragmented(InetAddress local) {
        return mtu(local) - IPV6_AND_UDP_HEADERS;
    }

    private static int mtu(InetAddress local) {
        try {
            NetworkInterface own = NetworkInterface.getByInetAddress(local);
            List<NetworkInterface> candidates =
                    own != null ? List.of(own) : Collections.list(NetworkInterface.getNetworkInterfaces());
            int least = Integer.MAX_VALUE;
            for (NetworkInterface candidate : candidates) {
                if (candidate.isUp()) {
                    least = Math.min(least, candidate.getMTU());
                }
            }
            return least == Integer.MAX_VALUE ? LEAST_IPV6_MTU : least;
        } catch (SocketException unknown) {
            return LEAST_IPV6_MTU;
        }
    }
}
