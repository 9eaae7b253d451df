package loopmark.serverhttp.comet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;

/** The wire format of server-sent events. */
final class EventStreamFormat {
    private static final byte[] FIELD = "data: ".getBytes(US_ASCII);

    private EventStreamFormat() {}

    /** One event. CR, LF and CRLF each begin another data field, so a message can neither end it nor add a field. */
    static byte[] event(byte[] message) {
        ByteArrayOutputStream event = new ByteArrayOutputStream(FIELD.length + message.length + 2);
        int start = 0;
        while (start <= message.length) {
            int end = endOfLine(message, start);
            event.writeBytes(FIELD);
            event.write(message, start, end - start);
            event.write('\n');
            boolean crlf = end + 1 < message.length && message[end] == '\r' && message[end + 1] == '\n';
            start = end + (crlf ? 2 : 1);
        }
        event.write('\n');
        return event.toByteArray();
    }

    private static int endOfLine(byte[] message, int start) {
        int end = start;
        while (end < message.length && message[end] != '\r' && message[end] != '\n') {
            end++;
        }
        return end;
    }
}
