package loopmark.core.log;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.concurrent.atomic.LongAdder;
import loopmark.core.cli.Failure;
import loopmark.core.metrics.Metrics;

/**
 * A file of whole lines that rolls over at a size. It stands in for log4j2's rolling appender, which on a full disk
 * cannot tell how many buffered lines it lost. One thread at a time may use it.
 */
final class RollingFile {
    static final int BUFFER_BYTES = 64 * 1024;

    private final LogConfig config;
    private final Metrics metrics;
    private final LongAdder written;
    private final LongAdder dropped;
    private final boolean rolls;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int bufferedBytes;
    private int bufferedLines;
    // Not a FileChannel, which an interrupt of any one caller would close for all.
    private FileOutputStream out;
    private long size;

    RollingFile(LogConfig config, Metrics metrics, LongAdder written, LongAdder dropped) throws IOException {
        this.config = config;
        this.metrics = metrics;
        this.written = written;
        this.dropped = dropped;
        Path folder = config.file().toAbsolutePath().getParent();
        if (folder != null && !Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        out = open();
        // A device, a pipe or a link to one must not be renamed.
        rolls = Files.isRegularFile(config.file(), LinkOption.NOFOLLOW_LINKS);
        size = rolls ? Files.size(config.file()) : 0;
    }

    /** Buffers one line, cut to the buffer's size. {@code head} is printable ASCII, and {@code message} is made so. */
    void append(byte[] head, StringBuilder message) {
        int length = Math.min(head.length + message.length(), BUFFER_BYTES - 1);
        if (bufferedBytes + length + 1 > BUFFER_BYTES) {
            flush();
        }
        int headLength = Math.min(head.length, length);
        System.arraycopy(head, 0, buffer, bufferedBytes, headLength);
        PrintableAscii.copy(message, buffer, bufferedBytes + headLength, length - headLength);
        bufferedBytes += length;
        buffer[bufferedBytes++] = '\n';
        bufferedLines++;
    }

    void flush() {
        if (bufferedLines == 0) {
            return;
        }
        try {
            if (rolls && size + bufferedBytes > config.maxBytes()) {
                roll();
            }
            out.write(buffer, 0, bufferedBytes);
            size += bufferedBytes;
            written.add(bufferedLines);
        } catch (IOException e) {
            cutTornLine();
            metrics.error(
                    "log_write", "dropping log lines: cannot write " + config.file() + " (" + Failure.reason(e) + ")");
            dropped.add(bufferedLines);
        }
        bufferedBytes = 0;
        bufferedLines = 0;
    }

    void close() {
        flush();
        try {
            out.close();
        } catch (IOException e) {
            metrics.error("log_write", "cannot close " + config.file() + " (" + Failure.reason(e) + ")");
        }
    }

    private void roll() throws IOException {
        // Missing when it was deleted, or when the last roll got as far as renaming it.
        if (Files.exists(config.file())) {
            for (int age = config.keep(); age > 0; age--) {
                if (Files.exists(older(age - 1))) {
                    Files.move(older(age - 1), older(age), REPLACE_EXISTING);
                }
            }
        }
        // Closed first, so that the roll works when the server is out of descriptors.
        out.close();
        out = open();
        size = 0;
    }

    private Path older(int age) {
        return age == 0 ? config.file() : Path.of(config.file() + "." + age);
    }

    private FileOutputStream open() throws IOException {
        return new FileOutputStream(config.file().toFile(), true);
    }

    private void cutTornLine() {
        try {
            if (rolls) {
                out.getChannel().truncate(size);
            }
        } catch (IOException e) {
            metrics.error("log_truncate");
        }
    }
}
