package loopmark.mesh.dubbo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import loopmark.mesh.call.Utf8;

/**
 * Writes hessian2 strings straight from UTF-8. They differ in two ways: lengths count UTF-16 units, and a character
 * beyond the basic plane is two surrogates of three bytes each.
 */
final class HessianWriter {
    private static final int MAX_CHUNK_BYTES = 0x8000;
    private static final int MAX_ONE_BYTE_LENGTH = 31;
    private static final int MAX_TWO_BYTE_LENGTH = 1023;

    private HessianWriter() {}

    /** The size of an ASCII string of this length, at most. Others can be larger by half. */
    static int asciiSize(int length) {
        return length + 3 * (length / MAX_CHUNK_BYTES + 1);
    }

    static void writeString(ByteBuf out, String text) {
        ByteBuf utf8 = Unpooled.copiedBuffer(text, UTF_8);
        writeString(out, utf8);
        utf8.release();
    }

    /** Leaves {@code utf8}, which must be valid, as it is. */
    static void writeString(ByteBuf out, ByteBuf utf8) {
        int start = utf8.readerIndex();
        int limit = utf8.writerIndex();
        do {
            int end = Math.min(limit, start + MAX_CHUNK_BYTES);
            while (end < limit && isContinuation(utf8.getByte(end))) {
                end--;
            }
            writeChunk(out, utf8, start, end, end == limit);
            start = end;
        } while (start < limit);
    }

    private static void writeChunk(ByteBuf out, ByteBuf utf8, int start, int end, boolean last) {
        if (Utf8.isAscii(utf8, start, end - start)) {
            writeLength(out, end - start, last);
            out.writeBytes(utf8, start, end - start);
            return;
        }
        writeLength(out, countUnits(utf8, start, end), last);
        int copied = start;
        for (int at = start; at < end; at++) {
            if (startsFourBytes(utf8.getByte(at))) {
                out.writeBytes(utf8, copied, at - copied);
                writeSurrogates(out, utf8.getInt(at));
                copied = at + 4;
            }
        }
        out.writeBytes(utf8, copied, end - copied);
    }

    private static void writeLength(ByteBuf out, int units, boolean last) {
        if (!last) {
            out.writeByte('R').writeShort(units);
        } else if (units <= MAX_ONE_BYTE_LENGTH) {
            out.writeByte(units);
        } else if (units <= MAX_TWO_BYTE_LENGTH) {
            out.writeShort(0x3000 + units);
        } else {
            out.writeByte('S').writeShort(units);
        }
    }

    private static int countUnits(ByteBuf utf8, int start, int end) {
        int units = 0;
        for (int at = start; at < end; at++) {
            byte next = utf8.getByte(at);
            if (!isContinuation(next)) {
                units += startsFourBytes(next) ? 2 : 1;
            }
        }
        return units;
    }

    private static void writeSurrogates(ByteBuf out, int fourBytes) {
        int codePoint = ((fourBytes & 0x07000000) >> 6)
                | ((fourBytes & 0x3f0000) >> 4)
                | ((fourBytes & 0x3f00) >> 2)
                | (fourBytes & 0x3f);
        writeUnit(out, Character.highSurrogate(codePoint));
        writeUnit(out, Character.lowSurrogate(codePoint));
    }

    private static void writeUnit(ByteBuf out, char unit) {
        out.writeMedium(0xe08080 | ((unit & 0xf000) << 4) | ((unit & 0xfc0) << 2) | (unit & 0x3f));
    }

    private static boolean isContinuation(byte value) {
        return (value & 0xc0) == 0x80;
    }

    private static boolean startsFourBytes(byte value) {
        return (value & 0xf8) == 0xf0;
    }
}
