package loopmark.mesh.form;

import io.netty.buffer.ByteBuf;
import loopmark.mesh.call.BadCall;
import loopmark.mesh.call.Call;

/** Reads a call from an application/x-www-form-urlencoded body. The first of a repeated field counts. */
public interface FormDecoder {
    /** Leaves {@code body} as it is. Throws {@link BadCall} with what is wrong. */
    Call decode(ByteBuf body, long deadline);
}
