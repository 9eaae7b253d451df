package loopmark.http.connection;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.handler.codec.http.HttpHeaderNames;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import loopmark.http.route.Field;

/** The Date header of one second, encoded once. */
public final class DateHeader {
    private static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);

    private final Field field;
    private final byte[] lastLine;

    public DateHeader(Instant time) {
        field = Field.of(HttpHeaderNames.DATE, FORMAT.format(time));
        lastLine = (field + "\r\n\r\n").getBytes(US_ASCII);
    }

    public Field field() {
        return field;
    }

    /** The header's line and the empty line that ends an HTTP/1.1 head, not to be changed. */
    public byte[] lastLine() {
        return lastLine;
    }
}
