package loopmark.http.route;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.List;

/** A status and its headers, encoded once: keep it in a constant. The codec adds Date, the length and Connection. */
public final class ReplyHead {
    public static final String TEXT = "text/plain; charset=utf-8";
    public static final ReplyHead OK_TEXT = of(200, TEXT);
    public static final ReplyHead OK_JSON = of(200, "application/json");
    public static final ReplyHead OK_BYTES = of(200, "application/octet-stream");

    private final HttpResponseStatus status;
    private final List<Field> fields;
    private final byte[] http1;
    private final boolean bodiless;

    private ReplyHead(HttpResponseStatus status, List<Field> fields) {
        this.status = status;
        this.fields = List.copyOf(fields);
        StringBuilder lines = new StringBuilder("HTTP/1.1 ").append(status).append("\r\n");
        fields.forEach(field -> lines.append(field).append("\r\n"));
        http1 = lines.toString().getBytes(ISO_8859_1);
        bodiless = status.code() < 200 || status.code() == 204 || status.code() == 304;
    }

    public static ReplyHead of(int status) {
        return new ReplyHead(HttpResponseStatus.valueOf(status), List.of());
    }

    public static ReplyHead of(int status, String contentType) {
        return of(status).with(HttpHeaderNames.CONTENT_TYPE, contentType);
    }

    public ReplyHead with(CharSequence name, CharSequence value) {
        List<Field> more = new ArrayList<>(fields);
        more.add(Field.of(name, value));
        return new ReplyHead(status, more);
    }

    /** For a body that holds a client's text, so that no browser takes it for a page. */
    public ReplyHead noSniff() {
        return with("x-content-type-options", "nosniff");
    }

    /** The reply owns {@code body} from now on. */
    public Reply reply(byte[] body) {
        return new Reply(this, body);
    }

    public Reply reply(String body) {
        return reply(body.getBytes(UTF_8));
    }

    public HttpResponseStatus status() {
        return status;
    }

    public List<Field> fields() {
        return fields;
    }

    /** Whether the status forbids both a body and a length. */
    public boolean bodiless() {
        return bodiless;
    }

    /** The status line and the header lines, not to be changed. */
    public byte[] http1() {
        return http1;
    }
}
