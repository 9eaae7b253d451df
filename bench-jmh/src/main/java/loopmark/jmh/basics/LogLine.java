package loopmark.jmh.basics;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import loopmark.core.log.LogConfig;
import loopmark.core.log.LogMode;
import loopmark.core.log.RequestLog;
import loopmark.core.metrics.Metrics;
import loopmark.jmh.harness.Defaults;
import org.apache.logging.log4j.util.StackLocatorUtil;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * One line in the servers' request log, written to a real file. Logging without a pause fills the ring, so the
 * asynchronous figures are the slower of the caller and the writer.
 */
public class LogLine extends Defaults {
    private static final StackTraceElement SITE = RequestLog.site(LogLine.class, "log");
    private static final long FILE_BYTES = 32 << 20;

    private String method = "GET";
    private String path = "/rest/hello";

    /** A log in a temporary folder. */
    public abstract static class Log {
        private Path folder;
        RequestLog log;

        abstract LogMode mode();

        @Setup
        public void open() throws IOException {
            folder = Files.createTempDirectory("loopmark-jmh");
            log = RequestLog.open(new LogConfig(mode(), folder.resolve("requests.log"), FILE_BYTES, 1), new Metrics());
        }

        @TearDown
        public void close() throws IOException {
            log.close();
            try (Stream<Path> files = Files.list(folder)) {
                for (Path file : files.toList()) {
                    Files.delete(file);
                }
            }
            Files.delete(folder);
        }

        /** Finds the caller as log4j2 does when it is told to include the location. */
        void writeLocated(String method, String path) {
            log.write(StackLocatorUtil.calcLocation(Log.class.getName()), method, path);
        }
    }

    /** As {@code --log sync}. */
    @State(Scope.Benchmark)
    public static class Sync extends Log {
        @Override
        LogMode mode() {
            return LogMode.SYNC;
        }
    }

    /** As {@code --log async}. */
    @State(Scope.Benchmark)
    public static class Async extends Log {
        @Override
        LogMode mode() {
            return LogMode.ASYNC;
        }
    }

    @Benchmark
    public void sync(Sync sync) {
        sync.log.write(SITE, method, path);
    }

    @Benchmark
    public void async(Async async) {
        async.log.write(SITE, method, path);
    }

    @Benchmark
    public void asyncWithStackWalk(Async async) {
        async.writeLocated(method, path);
    }
}
