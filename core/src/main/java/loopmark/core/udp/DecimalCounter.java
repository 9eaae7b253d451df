package loopmark.core.udp;

/**
 * A number that counts up from 0 as ASCII digits, in place, inside a message.
 *
 * <p>Saves a division for each digit of each message: nine steps in ten change one byte. In exchange, what follows the
 * digits must be written again when they grow.
 */
public final class DecimalCounter {
    private final byte[] message;
    private final int start;
    private int end;

    public DecimalCounter(byte[] message, int start) {
        this.message = message;
        this.start = start;
        this.end = start + 1;
        message[start] = '0';
    }

    /** Adds one, and returns the index after the last digit. */
    public int increment() {
        for (int i = end - 1; i >= start; i--) {
            if (message[i] != '9') {
                message[i]++;
                return end;
            }
            message[i] = '0';
        }
        message[start] = '1';
        message[end] = '0';
        return ++end;
    }
}
