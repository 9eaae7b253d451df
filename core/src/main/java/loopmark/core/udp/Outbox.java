package loopmark.core.udp;

import io.netty.channel.ChannelFutureListener;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Sends one socket's datagrams and accounts for each that does not leave. Only the socket's event loop uses it. */
public interface Outbox {
    /**
     * Takes a copy of the first {@code length} bytes, which leaves by the next {@link #flush()} at the latest.
     *
     * @param recipient null on a connected socket
     */
    void send(byte[] datagram, int length, @Nullable InetSocketAddress recipient);

    void flush();

    /** Hears, on the event loop, of the datagrams that were not sent. */
    interface Losses {
        /** So much was already waiting for the socket that these were discarded. */
        void backedUp(int datagrams);

        /** The kernel refused one datagram. */
        void failed(Throwable cause);

        /** Reports the failure of a write of one datagram. */
        default ChannelFutureListener listener() {
            return write -> {
                if (!write.isSuccess()) {
                    failed(write.cause());
                }
            };
        }
    }
}
