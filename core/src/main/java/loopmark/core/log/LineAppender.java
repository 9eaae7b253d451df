package loopmark.core.log;

import java.util.concurrent.TimeUnit;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;
import org.apache.logging.log4j.core.layout.PatternLayout;
import org.apache.logging.log4j.util.StringBuilders;

/** Lays each event out as a line and gives it to the file. */
final class LineAppender extends AbstractAppender {
    private final StringBuilder message = new StringBuilder(256);
    private final LineHeads heads;
    private final RollingFile file;
    private final boolean flushEach;

    LineAppender(PatternLayout headLayout, RollingFile file, boolean flushEach) {
        super("requests", null, headLayout, true, Property.EMPTY_ARRAY);
        this.heads = new LineHeads(headLayout);
        this.file = file;
        this.flushEach = flushEach;
    }

    @Override
    public synchronized void append(LogEvent event) {
        message.setLength(0);
        StringBuilders.appendValue(message, event.getMessage());
        file.append(heads.of(event), message);
        if (flushEach || event.isEndOfBatch()) {
            file.flush();
        }
    }

    @Override
    public synchronized boolean stop(long timeout, TimeUnit unit) {
        file.close();
        return super.stop(timeout, unit);
    }
}
