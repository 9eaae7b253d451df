package loopmark.serverhttp.websocket;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Netty's frame decoder, pulled one frame at a time, so that decoding stops when the client stops reading. */
final class FrameDecoder extends WebSocket13FrameDecoder {
    private final List<Object> decoded = new ArrayList<>(1);

    FrameDecoder(WebSocketDecoderConfig config) {
        super(config);
    }

    /**
     * The next frame, which the caller releases; or null when more input is needed.
     *
     * @throws CorruptedWebSocketFrameException with the status to close with
     */
    @Nullable
    WebSocketFrame next(ChannelHandlerContext ctx, ByteBuf in) {
        try {
            decode(ctx, in, decoded);
        } catch (CorruptedWebSocketFrameException e) {
            throw e;
        } catch (Exception e) {
            throw new DecoderException(e);
        }
        return decoded.isEmpty() ? null : (WebSocketFrame) decoded.remove(0);
    }
}
