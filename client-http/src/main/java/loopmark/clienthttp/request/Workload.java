package loopmark.clienthttp.request;

import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * The bodies of one event loop's requests, and of their right replies. It allocates nothing for either: the buffers
 * that it returns are its own, are reused by the next call, and are neither read from nor released.
 */
public interface Workload {
    /** Moves on to the next request, and returns the key by which to ask for its reply. */
    int advance();

    /** The current request's body. */
    ByteBuf body();

    /** The body of the right reply, or null if any will do. */
    @Nullable
    ByteBuf expectedReply(int key);

    /** Whether {@link #body} never changes, so that a duplicate of it may be written instead of a copy. */
    default boolean isConstant() {
        return false;
    }
}
