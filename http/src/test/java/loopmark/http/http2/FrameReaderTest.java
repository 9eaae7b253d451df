package loopmark.http.http2;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http2.DefaultHttp2FrameReader;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameAdapter;
import io.netty.handler.codec.http2.Http2Headers;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import loopmark.http.Wire;
import loopmark.http.connection.Codec;
import loopmark.http.route.ReplyHead;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Frames are written as length, type, flags, stream and payload. The expected answers come from RFC 9113. */
class FrameReaderTest {
    private static final String START = "505249202a20485454502f322e300d0a0d0a534d0d0a0d0a 000000 04 00 00000000";
    private static final String OPEN = "000003 01 04 00000001 838684 ";

    @ParameterizedTest
    @CsvSource({
        "000003 01 05 00000001 828684, 1:200",
        "000001 01 01 00000001 82 000002 09 04 00000001 8684, 1:200",
        "00000a 01 2d 00000001 01 0000000010 828684 00, 1:200",
        "000001 77 00 00000000 00 000003 01 05 00000001 828684, 1:200",
        OPEN + "000004 00 09 00000001 02 68 0000, 1:200",
        OPEN + "000005 01 05 00000001 0001610162, 1:200",
        "000002 01 05 00000001 8286, 1:reset 1",
        "000004 01 05 00000001 82868484, 1:reset 1",
        "000008 01 05 00000001 828684 0001410162, 1:reset 1",
        "000008 01 05 00000001 828684 000161010a, 1:reset 1",
        "000007 01 04 00000001 838684 0f0d0132 000001 00 01 00000001 68, 1:reset 1",
        OPEN + "000004 08 00 00000001 00000000, 1:reset 1",
        OPEN + "000004 08 00 00000001 7fffffff, 1:reset 3",
        "000003 01 05 00000001 828684 000000 00 01 00000001, 1:200 1:reset 5"
    })
    void aStreamIsAnsweredOrReset(String frames, String expected) throws Http2Exception {
        assertAtEverySplit(frames, expected);
    }

    @ParameterizedTest
    @CsvSource({
        "004001 00 00 00000001, 6",
        "000007 06 00 00000000 00000000000000, 6",
        "000001 04 00 00000000 00, 6",
        "000006 04 00 00000000 000480000000, 3",
        "000004 08 00 00000000 7fffffff, 3",
        "000004 08 00 00000000 00000000, 1",
        "000000 00 00 00000000, 1",
        "000003 01 05 00000002 828684, 1",
        "000004 03 00 00000005 00000008, 1",
        "000000 09 04 00000001, 1",
        "000001 01 01 00000001 82 000008 06 00 00000000 0000000000000000, 1",
        "000002 01 0d 00000001 05 82, 1",
        "000001 01 05 00000001 80, 9"
    })
    void aBrokenConnectionGetsItsErrorCode(String frames, int code) throws Http2Exception {
        assertAtEverySplit(frames, "goaway " + code);
    }

    private static void assertAtEverySplit(String frames, String expected) throws Http2Exception {
        byte[] input = HexFormat.of().parseHex((START + frames).replace(" ", ""));
        for (int readSize = 1; readSize <= input.length; readSize++) {
            try (Wire wire = new Wire(
                    Codec.TUNED,
                    request -> ReplyHead.OK_TEXT.reply(request.body().toString(StandardCharsets.UTF_8)))) {
                assertThat(events(Unpooled.wrappedBuffer(
                                wire.send(input, readSize).received())))
                        .isEqualTo(expected);
            }
        }
    }

    private static String events(ByteBuf answer) throws Http2Exception {
        List<String> events = new ArrayList<>();
        var context = new EmbeddedChannel(new ChannelInboundHandlerAdapter())
                .pipeline()
                .firstContext();
        try (DefaultHttp2FrameReader netty = new DefaultHttp2FrameReader()) {
            netty.readFrame(context, answer, new Http2FrameAdapter() {
                @Override
                public void onHeadersRead(
                        ChannelHandlerContext ctx, int id, Http2Headers head, int padding, boolean last) {
                    events.add(id + ":" + head.status());
                }

                @Override
                public void onRstStreamRead(ChannelHandlerContext ctx, int id, long code) {
                    events.add(id + ":reset " + code);
                }

                @Override
                public void onGoAwayRead(ChannelHandlerContext ctx, int lastId, long code, ByteBuf debug) {
                    events.add("goaway " + code);
                }
            });
        }
        return String.join(" ", events);
    }
}
