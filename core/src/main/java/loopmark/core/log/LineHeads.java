package loopmark.core.log;

import java.util.Objects;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.layout.PatternLayout;
import org.jspecify.annotations.Nullable;

/**
 * The fields that stand before a line's message. A busy thread logs many lines in one millisecond, and those share
 * them, so the layout runs only when one changes. One thread at a time may use it.
 */
final class LineHeads {
    // The threads of a group have ids in a row, so they seldom share a slot. If they do, the layout runs more often.
    private static final int SLOTS = 64;

    private final PatternLayout layout;
    private final StringBuilder text = new StringBuilder(256);
    private final @Nullable Head[] lastByThread = new Head[SLOTS];

    /** Of an event, {@code layout} may print only the time down to milliseconds, level, thread name and source. */
    LineHeads(PatternLayout layout) {
        this.layout = layout;
    }

    /** The head in printable ASCII. The array is shared. */
    byte[] of(LogEvent event) {
        int slot = (int) (event.getThreadId() & (SLOTS - 1));
        Head head = lastByThread[slot];
        if (head == null || !head.fits(event)) {
            text.setLength(0);
            layout.serialize(event, text);
            head = new Head(event, text);
            lastByThread[slot] = head;
        }
        return head.bytes;
    }

    private static final class Head {
        private final long millis;
        private final Level level;
        private final @Nullable String thread;
        private final @Nullable StackTraceElement source;
        private final byte[] bytes;

        Head(LogEvent event, StringBuilder text) {
            millis = event.getTimeMillis();
            level = event.getLevel();
            thread = event.getThreadName();
            source = event.getSource();
            bytes = new byte[text.length()];
            PrintableAscii.copy(text, bytes, 0, bytes.length);
        }

        boolean fits(LogEvent event) {
            return millis == event.getTimeMillis()
                    && level.equals(event.getLevel())
                    && Objects.equals(thread, event.getThreadName())
                    && Objects.equals(source, event.getSource());
        }
    }
}
