package loopmark.http.http2;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http2.DefaultHttp2FrameReader;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameAdapter;
import java.util.HexFormat;
import java.util.stream.Stream;
import loopmark.http.Wire;
import loopmark.http.connection.Codec;
import loopmark.http.route.Answer;
import loopmark.http.route.ReplyHead;
import loopmark.http.route.Request;
import org.junit.jupiter.params.provider.MethodSource;

class Http2FuzzTest {
    private static final byte[] EMPTY_SETTINGS = HexFormat.of().parseHex("000000040000000000");

    static Stream<byte[]> seeds() {
        return Stream.of(
                        // GET /, then a PING.
                        "000003 01 05 00000001 828684  000008 06 00 00000000 0102030405060708",
                        // A padded POST with priority, its block continued, then DATA and trailers.
                        "000009 01 28 00000001 01 0000000010 8386 00  000001 09 04 00000001 84"
                                + " 000002 00 00 00000001 6869  000005 01 05 00000001 0001610162",
                        // A window of one byte, a PUT that outgrows it, more window, then a reset.
                        "000006 04 00 00000000 000400000001  000007 01 05 00000003 0203505554 8684"
                                + " 000004 08 00 00000003 00000005  000004 03 00 00000003 00000008")
                .map(hex -> HexFormat.of().parseHex(hex.replace(" ", "")));
    }

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "3m")
    void anyFramesGetValidFramesBackAndLeaveNothingBehind(byte[] frames) throws Http2Exception {
        if (frames != null) {
            serve(frames, Math.max(1, frames.length));
            serve(frames, 1 + frames.length % 61);
        }
    }

    private static void serve(byte[] frames, int readSize) throws Http2Exception {
        try (Wire wire = new Wire(Codec.TUNED, Http2FuzzTest::route)) {
            wire.send(ByteBufUtil.getBytes(Http2.PREFACE), 24).send(EMPTY_SETTINGS, 9);
            ByteBuf answer = Unpooled.wrappedBuffer(wire.send(frames, readSize).received());

            var context = new EmbeddedChannel(new ChannelInboundHandlerAdapter())
                    .pipeline()
                    .firstContext();
            try (DefaultHttp2FrameReader netty = new DefaultHttp2FrameReader()) {
                netty.readFrame(context, answer, new Http2FrameAdapter());
            }
            assertThat(answer.readableBytes())
                    .as("bytes that Netty could not read as frames")
                    .isZero();
        }
    }

    private static Answer route(Request request) {
        return switch (request.method().name()) {
            case "GET" -> ReplyHead.OK_TEXT.reply(request.headers().toString());
            case "POST" -> ReplyHead.OK_BYTES.reply(ByteBufUtil.getBytes(request.body()));
            case "PUT" -> ReplyHead.OK_BYTES.reply(new byte[70_000]);
            default -> request.later();
        };
    }
}
