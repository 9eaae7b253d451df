package loopmark.core.log;

import io.netty.util.concurrent.FastThreadLocal;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import loopmark.core.cli.Failure;
import loopmark.core.metrics.Metrics;
import org.apache.logging.log4j.Logger;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.async.AsyncLoggerContext;
import org.apache.logging.log4j.core.jmx.RingBufferAdmin;
import org.jspecify.annotations.Nullable;

/** Writes one line per request. Any thread may call it. A full ring makes the caller wait, so that no line is lost. */
public final class RequestLog implements AutoCloseable {
    private static final char[] HEX = "0123456789ABCDEF".toCharArray();
    private static final FastThreadLocal<StringBuilder> MESSAGE = new FastThreadLocal<>() {
        @Override
        protected StringBuilder initialValue() {
            return new StringBuilder(128);
        }
    };

    private final @Nullable LoggerContext context;
    private final @Nullable Logger logger;
    private final BooleanSupplier ringIsFull;
    private final LongAdder waitedNanos = new LongAdder();

    private RequestLog(@Nullable LoggerContext context) {
        this.context = context;
        logger = context == null ? null : context.getLogger("requests");
        if (context instanceof AsyncLoggerContext async) {
            RingBufferAdmin ring = async.createRingBufferAdmin();
            ringIsFull = () -> ring.getRemainingCapacity() == 0;
        } else {
            ringIsFull = () -> false;
        }
    }

    public static RequestLog open(LogConfig config, Metrics metrics) {
        LongAdder written = metrics.counter("loopmark_log_lines_written_total", "Log lines written");
        LongAdder dropped = metrics.counter("loopmark_log_lines_dropped_total", "Log lines that the disk refused");
        try {
            RequestLog log = new RequestLog(
                    config.mode() == LogMode.OFF
                            ? null
                            : Log4jContexts.start(config.mode(), new RollingFile(config, metrics, written, dropped)));
            metrics.counter(
                    "loopmark_log_wait_seconds_total",
                    "Time that requests waited for room in the log's ring",
                    () -> log.waitedNanos.sum() / 1e9);
            return log;
        } catch (IOException e) {
            throw new Failure(
                    "cannot open --log-file " + config.file() + " (" + Failure.reason(e) + "); choose another", e);
        }
    }

    /** The class and method that a line names. Kept in a constant, it saves a stack walk for each line. */
    public static StackTraceElement site(Class<?> type, String method) {
        return new StackTraceElement(type.getName(), method, null, -1);
    }

    public boolean isOn() {
        return logger != null;
    }

    /** Logs {@code method} and {@code path}. Both are read before this returns, and may be a client's text. */
    public void write(StackTraceElement site, CharSequence method, CharSequence path) {
        if (logger == null) {
            return;
        }
        StringBuilder message = MESSAGE.get();
        message.setLength(0);
        appendEscaped(message, method);
        appendEscaped(message.append(' '), path);
        boolean waits = ringIsFull.getAsBoolean();
        long start = waits ? System.nanoTime() : 0;
        logger.atInfo().withLocation(site).log(message);
        if (waits) {
            waitedNanos.add(System.nanoTime() - start);
        }
    }

    /** Percent-encodes what could end the line, start a field or steer a terminal. */
    private static void appendEscaped(StringBuilder message, CharSequence text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= ' ' && c <= '~' && c != '|') {
                message.append(c);
            } else if (c <= 0xff) {
                message.append('%').append(HEX[c >> 4]).append(HEX[c & 15]);
            } else {
                message.append('?');
            }
        }
    }

    /** Writes out what the ring still holds. */
    @Override
    public void close() {
        if (context != null) {
            context.stop(30, TimeUnit.SECONDS);
        }
    }
}
