package loopmark.core.log;

import java.util.concurrent.TimeUnit;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;
import org.apache.logging.log4j.core.layout.PatternLayout;

/** Lays each event out as a line and gives it to the file. */
final class LineAppender extends AbstractAppender {
    private final StringBuilder line = new StringBuilder(256);
    private final PatternLayout layout;
    private final RollingFile file;
    private final boolean flushEach;

    LineAppender(PatternLayout layout, RollingFile file, boolean flushEach) {
        super("requests", null, layout, true, Property.EMPTY_ARRAY);
        this.layout = layout;
        this.file = file;
        this.flushEach = flushEach;
    }

    @Override
    public synchronized void append(LogEvent event) {
        line.setLength(0);
        layout.serialize(event, line);
        file.append(line);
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
