package loopmark.jmh.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import loopmark.http.route.Reply;
import loopmark.http.route.ReplyHead;
import loopmark.jmh.harness.Defaults;
import org.openjdk.jmh.annotations.Benchmark;

/** Getting a constant reply's body into the direct memory that a socket is written from, and releasing it. */
public class ReplyBuffer extends Defaults {
    private final ByteBufAllocator allocator = ByteBufAllocator.DEFAULT;
    private String text = "Hello, this is the HTTP response!";
    private Reply encoded = ReplyHead.OK_TEXT.reply(text);

    /** The second copy is the one that a channel makes of every heap buffer. */
    @Benchmark
    public int copiedFromString() {
        ByteBuf heap = Unpooled.copiedBuffer(text, UTF_8);
        ByteBuf direct = allocator.ioBuffer(heap.readableBytes()).writeBytes(heap);
        heap.release();
        return release(direct);
    }

    @Benchmark
    public int pooled() {
        return release(ByteBufUtil.writeUtf8(allocator, text));
    }

    @Benchmark
    public int preEncoded() {
        byte[] body = encoded.body();
        return release(allocator.ioBuffer(body.length).writeBytes(body));
    }

    private static int release(ByteBuf buffer) {
        int last = buffer.getByte(buffer.writerIndex() - 1);
        buffer.release();
        return last;
    }
}
