package loopmark.mesh.dubbo;

import io.netty.buffer.ByteBuf;

/** The header of Dubbo's frames, and its heartbeats. */
public final class DubboFrames {
    // Big-endian:
    //   0       2       3        4    12            16
    //   | da bb | flags | status | id | body length | body ...
    static final int MAGIC_AT = 0;
    static final int FLAGS_AT = MAGIC_AT + Short.BYTES;
    static final int STATUS_AT = FLAGS_AT + Byte.BYTES;
    static final int ID_AT = STATUS_AT + Byte.BYTES;
    static final int BODY_LENGTH_AT = ID_AT + Long.BYTES;
    static final int HEADER_LENGTH = BODY_LENGTH_AT + Integer.BYTES;

    static final int MAGIC = 0xdabb;
    static final int MAX_BODY_LENGTH = 8 << 20;

    static final int REQUEST = 0x80;
    static final int TWO_WAY = 0x40;
    static final int EVENT = 0x20;
    static final int SERIALIZATION = 0x1f;
    static final int HESSIAN2 = 2;

    static final int OK = 20;
    static final int BAD_REQUEST = 40;
    static final int POOL_EXHAUSTED = 100;

    public static final int HEARTBEAT_LENGTH = HEADER_LENGTH + 1;

    private DubboFrames() {}

    public static void writeHeartbeat(ByteBuf out) {
        writeHeader(out, REQUEST | TWO_WAY | EVENT, 0, 0, 1).writeByte('N');
    }

    public static void writeHeartbeatReply(ByteBuf out, long id) {
        writeHeader(out, EVENT, OK, id, 1).writeByte('N');
    }

    static ByteBuf writeHeader(ByteBuf out, int flags, int status, long id, int bodyLength) {
        return out.writeShort(MAGIC)
                .writeByte(flags | HESSIAN2)
                .writeByte(status)
                .writeLong(id)
                .writeInt(bodyLength);
    }
}
