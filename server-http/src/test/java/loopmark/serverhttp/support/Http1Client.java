package loopmark.serverhttp.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/** HTTP/1.x on a bare socket: sends any bytes at all, and is strict about what comes back. */
public final class Http1Client implements Client {
    private static final Set<Integer> BODILESS = Set.of(100, 101, 204, 304);

    private final Socket socket;
    private final InputStream in;
    private final Queue<String> methods = new ArrayDeque<>();
    private boolean chunked;
    private int leftInChunk;

    public Http1Client(Socket socket) throws IOException {
        this.socket = socket;
        this.in = new BufferedInputStream(socket.getInputStream());
    }

    public static Http1Client connect(int port) throws IOException {
        return new Http1Client(Sockets.plain(port));
    }

    /** The bytes of a well-formed request. */
    public static String wire(String method, String target, String body, String... headers) {
        StringBuilder wire = new StringBuilder(method + " " + target + " HTTP/1.1\r\nhost: localhost\r\n");
        for (String header : headers) {
            wire.append(header).append("\r\n");
        }
        if (!body.isEmpty()) {
            wire.append("content-length: ").append(body.length()).append("\r\n");
        }
        return wire.append("\r\n").append(body).toString();
    }

    public static String wireGet(String target, String... headers) {
        return wire("GET", target, "", headers);
    }

    public Socket socket() {
        return socket;
    }

    /** What follows the last reply, for a protocol that takes the connection over. */
    public InputStream input() {
        return in;
    }

    public void send(String bytes) throws IOException {
        socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
    }

    /** Sends each byte in a segment of its own. */
    public void trickle(String bytes) throws IOException {
        for (int i = 0; i < bytes.length(); i++) {
            socket.getOutputStream().write(bytes.charAt(i));
        }
    }

    @Override
    public void request(String method, String target, String body, String... headers) throws IOException {
        methods.add(method);
        send(wire(method, target, body, headers));
    }

    @Override
    public Response head() throws IOException {
        methods.poll();
        String statusLine = line();
        assertThat(statusLine).matches("HTTP/1\\.[01] \\d{3} .*");
        Map<String, String> headers = new HashMap<>();
        for (String line = line(); !line.isEmpty(); line = line()) {
            int colon = line.indexOf(':');
            String name = line.substring(0, colon).toLowerCase(Locale.ROOT);
            assertThat(headers).doesNotContainKey(name);
            headers.put(name, line.substring(colon + 1).strip());
        }
        chunked = "chunked".equals(headers.get("transfer-encoding"));
        leftInChunk = 0;
        return new Response(Integer.parseInt(statusLine.substring(9, 12)), headers, "");
    }

    @Override
    public Response response() throws IOException {
        boolean headOnly = "HEAD".equals(methods.peek());
        Response head = head();
        return headOnly || BODILESS.contains(head.status())
                ? head
                : new Response(head.status(), head.headers(), body(head.header("content-length")));
    }

    @Override
    public String read(int bytes) throws IOException {
        if (!chunked) {
            return exactly(bytes);
        }
        StringBuilder text = new StringBuilder();
        while (text.length() < bytes) {
            if (leftInChunk == 0) {
                leftInChunk = Integer.parseInt(line(), 16);
                assertThat(leftInChunk).as("size of the next chunk").isPositive();
            }
            text.append(fromChunk(Math.min(leftInChunk, bytes - text.length())));
        }
        return text.toString();
    }

    /** Passes on an orderly end of input; more bytes or a reset fail. */
    public void expectEnd() throws IOException {
        assertThat(in.read()).as("the byte after the last reply").isEqualTo(-1);
    }

    public boolean hasInput() throws IOException {
        return in.available() > 0;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private String body(String length) throws IOException {
        if (!chunked) {
            assertThat(length).as("content-length").isNotNull();
            return exactly(Integer.parseInt(length));
        }
        StringBuilder body = new StringBuilder();
        while ((leftInChunk = Integer.parseInt(line(), 16)) > 0) {
            body.append(fromChunk(leftInChunk));
        }
        assertThat(line()).isEmpty();
        return body.toString();
    }

    private String fromChunk(int bytes) throws IOException {
        String part = exactly(bytes);
        leftInChunk -= bytes;
        if (leftInChunk == 0) {
            assertThat(line()).isEmpty();
        }
        return part;
    }

    private String exactly(int bytes) throws IOException {
        byte[] read = in.readNBytes(bytes);
        if (read.length < bytes) {
            throw new EOFException("closed after " + read.length + " of " + bytes + " bytes");
        }
        return new String(read, ISO_8859_1);
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException("closed after '" + line + "'");
            }
            line.append((char) next);
        }
        assertThat(line).endsWith("\r");
        return line.substring(0, line.length() - 1);
    }
}
