package loopmark.core.log;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.async.AsyncLoggerContext;
import org.apache.logging.log4j.core.config.AbstractConfiguration;
import org.apache.logging.log4j.core.config.ConfigurationSource;
import org.apache.logging.log4j.core.layout.PatternLayout;

/** Builds a private log4j2 context for each server, so that two with different logs fit in one JVM. */
final class Log4jContexts {
    static {
        // log4j2 takes these only as system properties.
        System.setProperty("AsyncLogger.RingBufferSize", "8192");
        // By default every line wakes the writer, which costs the request about as much as writing the line would.
        // A writer that naps is never woken; in exchange a line reaches the file up to 2 ms later.
        System.setProperty("AsyncLogger.WaitStrategy", "Sleep");
        System.setProperty("AsyncLogger.Retries", "0");
        System.setProperty("AsyncLogger.SleepTimeNs", "2000000");
        // Stopping a context loads LogManager, which would add a hook. After a signal that throws.
        System.setProperty("log4j2.shutdownHookEnabled", "false");
    }

    private Log4jContexts() {}

    static LoggerContext start(LogMode mode, RollingFile file) {
        LoggerContext context =
                mode == LogMode.ASYNC ? new AsyncLoggerContext("requests") : new LoggerContext("requests");
        context.start(new OneAppender(context, file, mode == LogMode.SYNC));
        return context;
    }

    private static String hostName() {
        try {
            // Linux can tell without asking a name server.
            Path kernel = Path.of("/proc/sys/kernel/hostname");
            return Files.isReadable(kernel)
                    ? Files.readAllLines(kernel).get(0)
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException unknown) {
            return "localhost";
        }
    }

    private static final class OneAppender extends AbstractConfiguration {
        private final RollingFile file;
        private final boolean flushEach;

        OneAppender(LoggerContext context, RollingFile file, boolean flushEach) {
            super(context, ConfigurationSource.NULL_SOURCE);
            this.file = file;
            this.flushEach = flushEach;
            // The server stops the log itself, after its last request.
            isShutdownHookEnabled = false;
        }

        @Override
        protected void doConfigure() {
            PatternLayout layout = PatternLayout.newBuilder()
                    .setConfiguration(this)
                    .setPattern("%d{yyyy-MM-dd HH:mm:ss.SSS}|" + hostName() + "|%level{lowerCase=true}|%t|%C|%M|%m")
                    .setAlwaysWriteExceptions(false)
                    .build();
            LineAppender appender = new LineAppender(layout, file, flushEach);
            addAppender(appender);
            getRootLogger().setLevel(Level.INFO);
            getRootLogger().addAppender(appender, null, null);
        }
    }
}
