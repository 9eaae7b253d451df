package loopmark.serverudp.socket;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import loopmark.core.metrics.Metrics;
import loopmark.core.udp.SocketTable;
import loopmark.core.udp.UdpContract;

/** Publishes the kernel's counters of the server's sockets, for a client on another host. */
final class KernelMeters {
    private KernelMeters() {}

    /** Where the kernel has no such counters the metrics are absent, not 0. */
    static void register(Metrics metrics, InetSocketAddress address) {
        if (SocketTable.read(SocketTable.PROC_NET).isEmpty()) {
            return;
        }
        // A reading can miss a socket while others come and go, and a counter must not fall.
        AtomicLong drops = new AtomicLong();
        metrics.counter(
                UdpContract.RECEIVE_DROPS,
                "Packets that the kernel dropped at the sockets; with GRO one may hold many datagrams",
                () -> (double) drops.accumulateAndGet(sum(address, SocketTable.Row::drops), Math::max));
        metrics.gauge(UdpContract.RECEIVE_QUEUE, "Memory that unread datagrams take now", () ->
                (double) sum(address, SocketTable.Row::queuedBytes));
    }

    private static long sum(InetSocketAddress address, ToLongFunction<SocketTable.Row> counter) {
        return SocketTable.read(SocketTable.PROC_NET)
                .map(table -> table.listeningOn(address))
                .orElse(List.of())
                .stream()
                .mapToLong(counter)
                .sum();
    }
}
