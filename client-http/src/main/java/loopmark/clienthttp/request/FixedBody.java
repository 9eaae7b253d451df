package loopmark.clienthttp.request;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The same body, perhaps an empty one, in every request. */
public final class FixedBody implements Workload {
    private final ByteBuf body;
    private final @Nullable ByteBuf expectedReply;

    public FixedBody(byte[] body, byte @Nullable [] expectedReply) {
        // Direct, so that a socket can be given it as it is; the garbage collector frees it.
        this.body = Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(
                ByteBuffer.allocateDirect(body.length).put(body).flip()));
        this.expectedReply = expectedReply == null ? null : Unpooled.wrappedBuffer(expectedReply);
    }

    @Override
    public int advance() {
        return 0;
    }

    @Override
    public ByteBuf body() {
        return body;
    }

    @Override
    public @Nullable ByteBuf expectedReply(int key) {
        return expectedReply;
    }

    @Override
    public boolean isConstant() {
        return true;
    }
}
