package loopmark.clienthttp.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import loopmark.clienthttp.request.Decimal;
import loopmark.clienthttp.request.Header;
import loopmark.clienthttp.request.RequestHead;

/** Writes a request's head, which was encoded once; only the length of the body is filled in. */
public final class RequestEncoder {
    private static final int END_OF_HEAD = 0x0d0a0d0a;

    private final byte[] withoutBody;
    private final byte[] upToLength;

    public RequestEncoder(RequestHead head) {
        StringBuilder text =
                new StringBuilder(head.method() + " " + head.target().path() + " HTTP/1.1\r\n");
        text.append("Host: ").append(head.authority()).append("\r\n");
        for (Header header : head.headersButHost()) {
            text.append(header.name()).append(": ").append(header.value()).append("\r\n");
        }
        withoutBody = (text + (head.announcesEmptyBody() ? "Content-Length: 0\r\n\r\n" : "\r\n")).getBytes(ISO_8859_1);
        upToLength = (text + "Content-Length: ").getBytes(ISO_8859_1);
    }

    /** A whole request in a new buffer. */
    public ByteBuf encode(ByteBufAllocator allocator, byte[] body) {
        ByteBuf request = allocator.ioBuffer();
        writeHead(request, body.length);
        return request.writeBytes(body);
    }

    void writeHead(ByteBuf out, int bodyLength) {
        if (bodyLength == 0) {
            out.writeBytes(withoutBody);
        } else {
            Decimal.write(out.writeBytes(upToLength), bodyLength);
            out.writeInt(END_OF_HEAD);
        }
    }
}
