package loopmark.clientudp.message;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import loopmark.core.udp.DecimalCounter;

/** Writes <code>{"seq":1}</code>, <code>{"seq":2}</code> and so on, each over the one before. */
public final class Requests {
    static final byte[] START = "{\"seq\":".getBytes(US_ASCII);

    private final Messages messages;
    private final byte[] bytes;
    private final DecimalCounter digits;
    private long seq;
    private int end;

    public Requests(Messages messages) {
        this.messages = messages;
        bytes = Arrays.copyOf(START, messages.longest());
        Arrays.fill(bytes, START.length, bytes.length, (byte) ' ');
        digits = new DecimalCounter(bytes, START.length);
    }

    /** Writes the next request, and returns its number. */
    public long next() {
        int afterSeq = digits.increment();
        if (messages.mode() == Mode.ACTIVATE) {
            endWithDevice(afterSeq, seq % messages.devices());
        } else {
            bytes[afterSeq] = '}';
            end = afterSeq + 1;
        }
        return ++seq;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return Math.max(end, messages.size());
    }

    private void endWithDevice(int at, long device) {
        byte[] members = (",\"devSn\":\"device-" + device + "\",\"devKey\":\"key-" + device + "\"}").getBytes(US_ASCII);
        Arrays.fill(bytes, at, Math.max(at, end), (byte) ' ');
        System.arraycopy(members, 0, bytes, at, members.length);
        end = at + members.length;
    }
}
