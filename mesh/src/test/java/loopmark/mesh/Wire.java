package loopmark.mesh;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.HexFormat;
import java.util.function.Consumer;

/** Bytes for the tests of codecs. */
public final class Wire {
    private Wire() {}

    public static byte[] hex(String text) {
        return HexFormat.of().parseHex(text.replace(" ", ""));
    }

    public static byte[] written(Consumer<ByteBuf> writer) {
        ByteBuf out = Unpooled.buffer();
        try {
            writer.accept(out);
            return ByteBufUtil.getBytes(out);
        } finally {
            out.release();
        }
    }

    /** Feeds {@code bytes} to a decoder in pieces of {@code chunk} bytes, and throws what it throws. */
    public static void feed(ChannelHandler decoder, byte[] bytes, int chunk) {
        EmbeddedChannel channel = new EmbeddedChannel(decoder);
        try {
            for (int at = 0; at < bytes.length; at += chunk) {
                channel.writeInbound(Unpooled.copiedBuffer(bytes, at, Math.min(chunk, bytes.length - at)));
            }
        } finally {
            channel.finishAndReleaseAll();
        }
    }
}
