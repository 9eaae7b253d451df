package loopmark.mesh.dubbo;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.CorruptedFrameException;
import org.jspecify.annotations.Nullable;

/** Reads hessian2's plain values between two indexes of a buffer. Throws {@link CorruptedFrameException} at bad ones. */
final class HessianReader {
    private final ByteBuf in;
    private final int end;
    private int at;

    HessianReader(ByteBuf in, int index, int length) {
        this.in = in;
        at = index;
        end = index + length;
    }

    /** The next value as text if it is a string, int, long, boolean or null. At any other: null, and nothing is read. */
    @Nullable
    String readScalar() {
        int tag = peek();
        if (isInt(tag)) {
            return Integer.toString(readInt());
        }
        if (isString(tag)) {
            return readString();
        }
        if (isLong(tag)) {
            return Long.toString(readLong());
        }
        if (tag == 'T' || tag == 'F' || tag == 'N') {
            at++;
            return tag == 'N' ? "null" : Boolean.toString(tag == 'T');
        }
        return null;
    }

    int readInt() {
        int tag = readByte();
        if (!isInt(tag)) {
            throw unexpected(tag, "an int");
        }
        if (tag == 'I') {
            return in.getInt(skip(Integer.BYTES));
        }
        if (tag < 0xc0) {
            return tag - 0x90;
        }
        return tag < 0xd0 ? ((tag - 0xc8) << 8) + readByte() : ((tag - 0xd4) << 16) + readShort();
    }

    String readString() {
        StringBuilder text = new StringBuilder();
        int tag;
        do {
            tag = readByte();
            if (!isString(tag)) {
                throw unexpected(tag, "a string");
            }
            int units = tag < 0x20 ? tag : tag < 0x34 ? ((tag - 0x30) << 8) + readByte() : readShort();
            for (int i = 0; i < units; i++) {
                text.append(readUnit());
            }
        } while (tag == 'R');
        return text.toString();
    }

    int peek() {
        int next = readByte();
        at--;
        return next;
    }

    int readByte() {
        return in.getUnsignedByte(skip(1));
    }

    int readShort() {
        return in.getUnsignedShort(skip(Short.BYTES));
    }

    /** Returns where the skipped bytes start. */
    int skip(int length) {
        if (length > end - at) {
            throw new CorruptedFrameException("a hessian2 value ends early");
        }
        at += length;
        return at - length;
    }

    static boolean isString(int tag) {
        return tag < 0x20 || (tag >= 0x30 && tag < 0x34) || tag == 'R' || tag == 'S';
    }

    static CorruptedFrameException unexpected(int tag, String expected) {
        return new CorruptedFrameException("hessian2 has 0x" + Integer.toHexString(tag) + " in place of " + expected);
    }

    private static boolean isInt(int tag) {
        return tag == 'I' || (tag >= 0x80 && tag < 0xd8);
    }

    private static boolean isLong(int tag) {
        return tag == 'L' || tag == 'Y' || tag >= 0xd8 || (tag >= 0x38 && tag < 0x40);
    }

    private long readLong() {
        int tag = readByte();
        if (tag == 'L') {
            return in.getLong(skip(Long.BYTES));
        }
        if (tag == 'Y') {
            return in.getInt(skip(Integer.BYTES));
        }
        if (tag < 0x40) {
            return ((tag - 0x3cL) << 16) + readShort();
        }
        return tag < 0xf0 ? tag - 0xe0L : ((tag - 0xf8L) << 8) + readByte();
    }

    private char readUnit() {
        int first = readByte();
        if (first < 0x80) {
            return (char) first;
        }
        if ((first & 0xe0) == 0xc0) {
            return (char) (((first & 0x1f) << 6) | (readByte() & 0x3f));
        }
        if ((first & 0xf0) == 0xe0) {
            return (char) (((first & 0x0f) << 12) | ((readByte() & 0x3f) << 6) | (readByte() & 0x3f));
        }
        throw unexpected(first, "a character");
    }
}
