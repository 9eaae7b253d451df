package loopmark.mesh.call;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;

/** How a parameter is taken out of the buffer that it arrived in. */
public enum Payload {
    /** Saves a copy and its garbage. In exchange the whole buffer lives as long as the call does. */
    SLICE,
    /** Into an array on the heap. */
    COPY;

    /** The caller releases what this returns. */
    public ByteBuf take(ByteBuf in, int index, int length) {
        return this == SLICE
                ? in.retainedSlice(index, length)
                : Unpooled.wrappedBuffer(ByteBufUtil.getBytes(in, index, length));
    }
}
