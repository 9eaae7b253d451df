package loopmark.mesh.link;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.CorruptedFrameException;
import java.util.List;

/**
 * Cuts a stream into frames with a fixed header, and has each one handled where it lies. That saves an object and a
 * trip down the pipeline for every frame; in exchange no other handler sees them.
 */
public abstract class FrameDecoder extends ByteToMessageDecoder {
    private final int headerLength;
    private boolean broken;

    protected FrameDecoder(int headerLength) {
        this.headerLength = headerLength;
    }

    /** The length of the body behind the header at {@code at}. Throws {@link CorruptedFrameException} at a bad one. */
    protected abstract int bodyLength(ByteBuf in, int at);

    /** Handles the whole frame at {@code at}, without moving the indexes of {@code in}. */
    protected abstract void frame(ByteBuf in, int at, int bodyLength);

    @Override
    protected final void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> unused) {
        if (broken) {
            in.skipBytes(in.readableBytes());
            return;
        }
        try {
            decodeAll(in);
        } catch (RuntimeException e) {
            // Nothing says where the next frame starts.
            broken = true;
            in.skipBytes(in.readableBytes());
            throw e;
        }
    }

    /** Handles and consumes every whole frame of {@code in}. */
    public final void decodeAll(ByteBuf in) {
        while (in.readableBytes() >= headerLength) {
            int at = in.readerIndex();
            int bodyLength = bodyLength(in, at);
            if (in.readableBytes() - headerLength < bodyLength) {
                return;
            }
            in.skipBytes(headerLength + bodyLength);
            frame(in, at, bodyLength);
        }
    }

    /** The inherited method asks for more input whenever no message was passed on, which would defeat back-pressure. */
    @Override
    public final void channelReadComplete(ChannelHandlerContext ctx) {
        discardSomeReadBytes();
        ctx.fireChannelReadComplete();
    }
}
