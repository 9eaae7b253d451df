package loopmark.mesh.dubbo;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.function.Consumer;
import loopmark.mesh.call.Operation;

/** The requests for one method: all that stands before and after the parameter is encoded once. */
public final class RequestTemplate {
    // From 2.0.2 on, the provider would add attachments to every reply, and nothing here reads them.
    private static final String PROTOCOL_VERSION = "2.0.0";

    private final byte[] head;
    private final byte[] attachments;

    public RequestTemplate(DubboService service, String method) {
        head = encode(out -> writeStrings(
                out, PROTOCOL_VERSION, service.name(), service.version(), method, Operation.PARAMETER_TYPES));
        attachments = encode(out -> {
            out.writeByte('H');
            if (!service.group().isEmpty()) {
                writeStrings(out, "group", service.group());
            }
            out.writeByte('Z');
        });
    }

    /** Enough room for a request whose parameter is ASCII. */
    public int sizeWith(ByteBuf parameter) {
        return DubboFrames.HEADER_LENGTH
                + head.length
                + HessianWriter.asciiSize(parameter.readableBytes())
                + attachments.length;
    }

    /** Leaves {@code parameter}, which is valid UTF-8, as it is. */
    public void write(ByteBuf out, long id, ByteBuf parameter) {
        int start = out.writerIndex();
        DubboFrames.writeHeader(out, DubboFrames.REQUEST | DubboFrames.TWO_WAY, 0, id, 0);
        out.writeBytes(head);
        HessianWriter.writeString(out, parameter);
        out.writeBytes(attachments);
        out.setInt(start + DubboFrames.BODY_LENGTH_AT, out.writerIndex() - start - DubboFrames.HEADER_LENGTH);
    }

    private static void writeStrings(ByteBuf out, String... strings) {
        for (String string : strings) {
            HessianWriter.writeString(out, string);
        }
    }

    private static byte[] encode(Consumer<ByteBuf> writer) {
        ByteBuf out = Unpooled.buffer();
        writer.accept(out);
        byte[] bytes = ByteBufUtil.getBytes(out);
        out.release();
        return bytes;
    }
}
