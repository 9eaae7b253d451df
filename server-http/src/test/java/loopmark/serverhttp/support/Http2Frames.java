package loopmark.serverhttp.support;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersDecoder;
import io.netty.handler.codec.http2.DefaultHttp2HeadersEncoder;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameTypes;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2HeadersEncoder;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** HTTP/2's frames on blocking streams. Only the header compression is Netty's. */
final class Http2Frames {
    static final int END_STREAM = 1;
    static final int ACK = 1;
    static final int MAX_PAYLOAD = 16_384;
    private static final int END_HEADERS = 4;

    record Frame(int type, int flags, int stream, ByteBuf payload) {
        boolean has(int flag) {
            return (flags & flag) != 0;
        }
    }

    private final DataInputStream in;
    private final OutputStream out;
    private final DefaultHttp2HeadersDecoder decoder = new DefaultHttp2HeadersDecoder(true);
    private final DefaultHttp2HeadersEncoder encoder =
            new DefaultHttp2HeadersEncoder(Http2HeadersEncoder.NEVER_SENSITIVE, true);

    Http2Frames(InputStream in, OutputStream out) throws IOException {
        this.in = new DataInputStream(in);
        // The preface leaves with the first frame, so that no pause between them can meet a short timeout.
        this.out = new BufferedOutputStream(out);
        this.out.write("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".getBytes(US_ASCII));
    }

    Frame read() throws IOException {
        int lengthAndType = in.readInt();
        int flags = in.readUnsignedByte();
        int stream = in.readInt();
        byte[] payload = new byte[lengthAndType >>> 8];
        in.readFully(payload);
        return new Frame(lengthAndType & 0xff, flags, stream, Unpooled.wrappedBuffer(payload));
    }

    void write(int type, int flags, int stream, ByteBuf payload) throws IOException {
        ByteBuf frame = Unpooled.buffer().writeMedium(payload.readableBytes());
        frame.writeByte(type).writeByte(flags).writeInt(stream).writeBytes(payload);
        out.write(ByteBufUtil.getBytes(frame));
        out.flush();
    }

    void writeHeaders(int stream, List<String> lines, boolean last) throws IOException {
        Http2Headers headers = new DefaultHttp2Headers(false);
        for (String line : lines) {
            int separator = line.indexOf(": ");
            headers.add(line.substring(0, separator), line.substring(separator + 2));
        }
        ByteBuf block = Unpooled.buffer();
        try {
            encoder.encodeHeaders(stream, headers, block);
        } catch (Http2Exception e) {
            throw new IOException(e);
        }
        int type = Http2FrameTypes.HEADERS;
        int flags = last ? END_STREAM : 0;
        while (block.readableBytes() > MAX_PAYLOAD) {
            write(type, flags, stream, block.readSlice(MAX_PAYLOAD));
            type = Http2FrameTypes.CONTINUATION;
            flags = 0;
        }
        write(type, flags | END_HEADERS, stream, block);
    }

    Map<String, String> headersOf(Frame frame) throws IOException {
        Map<String, String> headers = new HashMap<>();
        try {
            decoder.decodeHeaders(frame.stream(), frame.payload())
                    .forEach(
                            h -> headers.put(h.getKey().toString(), h.getValue().toString()));
        } catch (Http2Exception e) {
            throw new IOException(e);
        }
        return headers;
    }
}
