package loopmark.clientudp.load;

import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import loopmark.clientudp.message.Messages;
import loopmark.core.udp.UdpConfig;
import org.jspecify.annotations.Nullable;

/**
 * Where a run's load goes, and its shape.
 *
 * @param serverMetrics the server's {@code /metrics}, if the user gave its admin port
 * @param window requests in flight over all sockets, in a closed loop
 * @param giveUp how long the server may stay silent, and its admin port may take
 */
public record LoadConfig(
        InetSocketAddress server,
        @Nullable URI serverMetrics,
        UdpConfig udp,
        Messages messages,
        int sockets,
        int window,
        Duration giveUp) {}
