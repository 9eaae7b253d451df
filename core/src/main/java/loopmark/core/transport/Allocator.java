package loopmark.core.transport;

import io.netty.buffer.AdaptiveByteBufAllocator;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;

/** Netty's buffer allocators. */
public enum Allocator {
    ADAPTIVE,
    POOLED,
    UNPOOLED;

    public ByteBufAllocator get() {
        return switch (this) {
            // A system property can make Netty's default another kind.
            case ADAPTIVE ->
                ByteBufAllocator.DEFAULT instanceof AdaptiveByteBufAllocator adaptive
                        ? adaptive
                        : new AdaptiveByteBufAllocator();
            case POOLED -> PooledByteBufAllocator.DEFAULT;
            case UNPOOLED -> UnpooledByteBufAllocator.DEFAULT;
        };
    }
}
