package loopmark.core.log;

/** The log's encoding, in which no text can end a line or steer a terminal. */
final class PrintableAscii {
    private PrintableAscii() {}

    /** Copies the first {@code length} characters. Whatever is not printable ASCII becomes a question mark. */
    static void copy(StringBuilder text, byte[] to, int at, int length) {
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            to[at + i] = (byte) (c >= ' ' && c <= '~' ? c : '?');
        }
    }
}
