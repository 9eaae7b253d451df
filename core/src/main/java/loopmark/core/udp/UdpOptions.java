package loopmark.core.udp;

import io.netty.channel.ChannelException;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.uring.IoUringDatagramChannel;
import java.io.Closeable;
import java.io.IOException;
import loopmark.core.cli.ByteSize;
import loopmark.core.cli.Failure;
import loopmark.core.cli.Labels;
import loopmark.core.cli.UsageError;
import loopmark.core.transport.Transport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The socket flags of the UDP server and client, as a picocli mixin. */
public final class UdpOptions {
    private static final int DEFAULT_BUFFER_BYTES = 4 << 20;
    // Linux keeps twice the size in an int.
    private static final int MAX_BUFFER_BYTES = Integer.MAX_VALUE / 2;

    @Option(
            names = "--batching",
            paramLabel = "HOW",
            description = "auto (default): the best here. off: one datagram at a time. mmsg: many to a system call."
                    + " gso: also joins them into one packet.")
    private Batching batching = Batching.AUTO;

    @Option(
            names = "--gro",
            negatable = true,
            description = "Take joined packets from the kernel (default: with gso). The kernel then counts a dropped"
                    + " packet as one, however many datagrams it held.")
    private @Nullable Boolean gro;

    @Option(
            names = "--buffer-size",
            paramLabel = "SIZE",
            description = "SO_RCVBUF and SO_SNDBUF of each socket (default: 4MiB, or as much as the kernel grants).")
    private @Nullable ByteSize bufferSize;

    /** What the flags come to on {@code transport}. Only defaults fall back; what was asked for by name fails. */
    public UdpConfig resolve(Transport transport) {
        if (bufferSize != null) {
            UsageError.requireBetween("--buffer-size", bufferSize.bytes(), 1, MAX_BUFFER_BYTES);
        }
        Batching chosen = chooseBatching(transport);
        int bufferBytes = bufferSize == null ? DEFAULT_BUFFER_BYTES : (int) bufferSize.bytes();
        return new UdpConfig(transport, chosen, chooseGro(transport, chosen), bufferBytes, bufferSize != null);
    }

    private Batching chooseBatching(Transport transport) {
        Batching best = switch (transport) {
            case EPOLL -> EpollDatagramChannel.isSegmentedDatagramPacketSupported() ? Batching.GSO : Batching.MMSG;
            case IO_URING -> IoUringDatagramChannel.isSegmentedDatagramPacketSupported() ? Batching.GSO : Batching.MMSG;
            case AUTO, KQUEUE, NIO -> Batching.OFF;
        };
        if (batching.compareTo(best) > 0) {
            throw new Failure("--batching " + Labels.of(batching) + " is not available with --transport " + transport
                    + " here (it needs epoll or io_uring, and gso needs Linux 4.18); use --batching auto");
        }
        return batching == Batching.AUTO ? best : batching;
    }

    private boolean chooseGro(Transport transport, Batching chosen) {
        boolean wanted = gro == null ? chosen == Batching.GSO : gro;
        boolean possible = wanted && transport == Transport.EPOLL && kernelHasGro();
        if (gro != null && wanted && !possible) {
            throw new Failure("--gro is not available with --transport " + transport
                    + " here (it needs epoll and Linux 5.0); leave it out");
        }
        return possible;
    }

    private static boolean kernelHasGro() {
        EpollDatagramChannel probe = new EpollDatagramChannel();
        try (Closeable socket = probe.fd()::close) {
            return probe.config().setOption(EpollChannelOption.UDP_GRO, true);
        } catch (ChannelException | IOException refused) {
            return false;
        }
    }
}
