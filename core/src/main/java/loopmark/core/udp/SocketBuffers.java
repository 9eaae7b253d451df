package loopmark.core.udp;

import io.netty.channel.ChannelException;
import io.netty.channel.socket.DatagramChannel;
import io.netty.util.internal.PlatformDependent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import loopmark.core.cli.Units;
import loopmark.core.transport.Transport;

/** The buffer sizes that the kernel granted a socket, in the terms in which they are asked for. */
public record SocketBuffers(int receiveBytes, int sendBytes) {
    private static final int LEAST_WORTH_ASKING = 8192;

    static void request(DatagramChannel socket, int bytes) {
        request(socket.config()::setReceiveBufferSize, bytes);
        request(socket.config()::setSendBufferSize, bytes);
    }

    // Linux quietly grants less than too much; macOS refuses.
    private static void request(IntConsumer option, int bytes) {
        try {
            option.accept(bytes);
        } catch (ChannelException tooMuch) {
            if (bytes <= LEAST_WORTH_ASKING) {
                throw tooMuch;
            }
            request(option, bytes / 2);
        }
    }

    /** Reads the sizes back from {@code socket}. */
    public static SocketBuffers of(DatagramChannel socket, Transport transport) {
        // Linux doubles a size to pay for its bookkeeping, and reports the double. The JDK halves it again.
        int factor = transport == Transport.EPOLL || transport == Transport.IO_URING ? 2 : 1;
        return new SocketBuffers(
                socket.config().getReceiveBufferSize() / factor, socket.config().getSendBufferSize() / factor);
    }

    /** A line for the user who named a size and got less: what was granted, and how to lift the limit. */
    public Optional<String> shortfall(UdpConfig config) {
        int asked = config.bufferBytes();
        List<String> limits = new ArrayList<>();
        if (receiveBytes < asked) {
            limits.add("net.core.rmem_max=" + asked);
        }
        if (sendBytes < asked) {
            limits.add("net.core.wmem_max=" + asked);
        }
        if (!config.bufferNamed() || limits.isEmpty()) {
            return Optional.empty();
        }
        String lift = PlatformDependent.isOsx() ? "kern.ipc.maxsockbuf=" + 2L * asked : String.join(" ", limits);
        return Optional.of("--buffer-size " + Units.formatBytes(asked) + ": the kernel granted "
                + Units.formatBytes(receiveBytes) + " to receive and " + Units.formatBytes(sendBytes)
                + " to send; lift the limit with: sysctl -w " + lift);
    }
}
