package loopmark.clientudp.message;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import loopmark.core.udp.SeqReader;
import loopmark.core.udp.UdpContract;

/** Checks every byte of a reply, and finds the request that it answers. One thread uses a check. */
public final class ReplyCheck {
    /** In place of a request's number. */
    public static final long NONE = 0;

    private static final int MISMATCH = -1;
    private static final int MOST_DIGITS = 18;
    private static final int QUOTED_BYTES = 120;
    private static final byte[] COUNT_START = UdpContract.COUNT_REPLY.getBytes(US_ASCII);
    private static final byte[] SEQ = UdpContract.SEQ_MEMBER.getBytes(US_ASCII);
    private static final Pattern TOKEN = Pattern.compile("\\{\"pt\":\"[\\w-]{22}\",\"seq\":([1-9]\\d{0,17})}");

    private final Mode mode;
    private final byte[] padding;
    private final SeqReader anyJson = new SeqReader();
    private long number;

    public ReplyCheck(Messages messages) {
        mode = messages.mode();
        padding = " ".repeat(messages.size()).getBytes(US_ASCII);
    }

    /** The request to which the first {@code length} bytes are the right reply, or {@link #NONE}. */
    public long answered(byte[] reply, int length) {
        boolean right = switch (mode) {
            case ANY -> isCount(reply, length) || isEcho(reply, length);
            case COUNT -> isCount(reply, length);
            case ECHO -> isEcho(reply, length);
            case ACTIVATE -> isToken(reply, length);
        };
        return right ? number : NONE;
    }

    /** The request that a wrong reply names, or {@link #NONE}. */
    public long named(byte[] reply, int length) {
        if (!anyJson.read(reply, length)) {
            return NONE;
        }
        byte[] digits = anyJson.text().getBytes(US_ASCII);
        return readNumber(digits, 0, digits.length) == digits.length ? number : NONE;
    }

    /** The start of a reply, safe to show on a terminal. */
    public static String quote(byte[] reply, int length) {
        String start = new String(reply, 0, Math.min(length, QUOTED_BYTES), US_ASCII).replaceAll("[^ -~]", "?");
        return "'" + start + (length > QUOTED_BYTES ? "...'" : "'");
    }

    private boolean isCount(byte[] reply, int length) {
        int afterCount = readNumber(reply, skip(COUNT_START, reply, 0, length), length);
        int afterSeq = readNumber(reply, skip(SEQ, reply, afterCount, length), length);
        return afterSeq != MISMATCH && afterSeq == length - 1 && reply[afterSeq] == '}';
    }

    private boolean isEcho(byte[] reply, int length) {
        int afterSeq = readNumber(reply, skip(Requests.START, reply, 0, length), length);
        int end = afterSeq + 1;
        return afterSeq != MISMATCH
                && length == Math.max(end, padding.length)
                && reply[afterSeq] == '}'
                && Arrays.equals(reply, end, length, padding, 0, length - end);
    }

    private boolean isToken(byte[] reply, int length) {
        Matcher token = TOKEN.matcher(new String(reply, 0, length, US_ASCII));
        number = token.matches() ? Long.parseLong(token.group(1)) : NONE;
        return number != NONE;
    }

    // These two return the index after what they matched, and pass a mismatch on.

    private static int skip(byte[] expected, byte[] reply, int at, int length) {
        int end = at + expected.length;
        return at != MISMATCH && end <= length && Arrays.equals(reply, at, end, expected, 0, expected.length)
                ? end
                : MISMATCH;
    }

    private int readNumber(byte[] reply, int at, int length) {
        if (at == MISMATCH) {
            return MISMATCH;
        }
        long value = 0;
        int end = at;
        while (end < length && reply[end] >= '0' && reply[end] <= '9') {
            value = value * 10 + (reply[end++] - '0');
        }
        number = value;
        return end == at || end - at > MOST_DIGITS || reply[at] == '0' ? MISMATCH : end;
    }
}
