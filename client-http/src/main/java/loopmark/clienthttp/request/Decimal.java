package loopmark.clienthttp.request;

import io.netty.buffer.ByteBuf;

/** Writes a number as {@link Integer#toString} would, without the string. */
public final class Decimal {
    private Decimal() {}

    public static void write(ByteBuf out, int number) {
        if (number < 0) {
            out.writeByte('-');
        }
        writeDigits(out, Math.abs((long) number));
    }

    private static void writeDigits(ByteBuf out, long number) {
        if (number >= 10) {
            writeDigits(out, number / 10);
        }
        out.writeByte('0' + (int) (number % 10));
    }
}
