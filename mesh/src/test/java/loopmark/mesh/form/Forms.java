package loopmark.mesh.form;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import loopmark.mesh.call.BadCall;
import loopmark.mesh.call.Call;

final class Forms {
    private Forms() {}

    /** {@code service|method|parameter}, or the error's status and text. The body lies amid bytes that are not its own. */
    static String decode(FormDecoder decoder, byte[] form) {
        ByteBuf body = Unpooled.buffer().writeByte('%').writeBytes(form).writeShort(0x3431);
        body.setIndex(1, 1 + form.length);
        try {
            Call call = decoder.decode(body, 0);
            String parameter = call.parameter().toString(UTF_8);
            call.parameter().release();
            return call.operation().service() + "|" + call.operation().method() + "|" + parameter;
        } catch (BadCall e) {
            return e.result().status() + " " + e.result().text();
        } finally {
            body.release();
        }
    }
}
