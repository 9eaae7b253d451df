package loopmark.mesh.frame;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import loopmark.mesh.call.Call;
import loopmark.mesh.call.Operation;
import loopmark.mesh.call.Result;

/** The layout of a frame between agents, and how one is written. */
public final class Frames {
    // Big-endian:
    //   0       2         3      4                6               8    16            20
    //   | magic | version | type | service length | method length | id | body length | body ...
    //                            | or: status     |
    // A call's body is service, method and parameter, and a result's is its text: all UTF-8.
    static final int MAGIC_AT = 0;
    static final int VERSION_AT = MAGIC_AT + Short.BYTES;
    static final int TYPE_AT = VERSION_AT + Byte.BYTES;
    static final int SERVICE_LENGTH_AT = TYPE_AT + Byte.BYTES;
    static final int STATUS_AT = SERVICE_LENGTH_AT;
    static final int METHOD_LENGTH_AT = SERVICE_LENGTH_AT + Short.BYTES;
    static final int ID_AT = METHOD_LENGTH_AT + Short.BYTES;
    static final int BODY_LENGTH_AT = ID_AT + Long.BYTES;
    public static final int HEADER_LENGTH = BODY_LENGTH_AT + Integer.BYTES;

    static final int MAGIC = ('L' << 8) | 'M';
    static final int VERSION = 1;
    static final int CALL = 1;
    static final int RESULT = 2;
    static final int MAX_BODY_LENGTH = 8 << 20;

    private Frames() {}

    public static int sizeOf(Call call) {
        return HEADER_LENGTH + bodyLength(call);
    }

    public static int sizeOf(Result result) {
        return HEADER_LENGTH + ByteBufUtil.utf8Bytes(result.text());
    }

    /** Leaves the call's parameter as it is. */
    public static void write(ByteBuf out, long id, Call call) {
        Operation operation = call.operation();
        ByteBuf parameter = call.parameter();
        writeHeader(out, CALL, operation.serviceLength(), operation.methodLength(), id, bodyLength(call));
        operation.writeNames(out);
        out.writeBytes(parameter, parameter.readerIndex(), parameter.readableBytes());
    }

    public static void write(ByteBuf out, long id, Result result) {
        int length = ByteBufUtil.utf8Bytes(result.text());
        writeHeader(out, RESULT, result.status(), 0, id, length);
        ByteBufUtil.reserveAndWriteUtf8(out, result.text(), length);
    }

    public static void write(ByteBuf out, Signal signal) {
        writeHeader(out, signal.type, 0, 0, 0, 0);
    }

    private static int bodyLength(Call call) {
        return call.operation().serviceLength()
                + call.operation().methodLength()
                + call.parameter().readableBytes();
    }

    private static void writeHeader(ByteBuf out, int type, int first, int second, long id, int bodyLength) {
        out.writeShort(MAGIC).writeByte(VERSION).writeByte(type);
        out.writeShort(first).writeShort(second).writeLong(id).writeInt(bodyLength);
    }
}
