package loopmark.core.udp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.socket.DatagramPacket;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** A new buffer and a flush for each datagram. */
final class TextbookOutbox implements Outbox {
    private final Channel channel;
    private final Losses losses;
    private final ChannelFutureListener countFailure;

    TextbookOutbox(Channel channel, Losses losses) {
        this.channel = channel;
        this.losses = losses;
        this.countFailure = losses.listener();
    }

    @Override
    public void send(byte[] datagram, int length, @Nullable InetSocketAddress recipient) {
        if (!channel.isWritable()) {
            losses.backedUp(1);
            return;
        }
        ByteBuf content = Unpooled.copiedBuffer(datagram, 0, length);
        channel.writeAndFlush(recipient == null ? content : new DatagramPacket(content, recipient))
                .addListener(countFailure);
    }

    @Override
    public void flush() {
        // Every datagram was flushed as it came.
    }
}
