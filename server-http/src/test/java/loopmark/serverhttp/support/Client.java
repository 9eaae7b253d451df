package loopmark.serverhttp.support;

import java.io.Closeable;
import java.io.IOException;

/** One connection, in any protocol version. Headers are written {@code name: value}. */
public interface Client extends Closeable {
    /** Sends a request without waiting for its reply. */
    void request(String method, String target, String body, String... headers) throws IOException;

    /** The whole reply to the oldest request that has had none. */
    Response response() throws IOException;

    /** The status and headers of that reply; {@link #read} then gives its body as it arrives. */
    Response head() throws IOException;

    String read(int bytes) throws IOException;

    default Response exchange(String method, String target, String body, String... headers) throws IOException {
        request(method, target, body, headers);
        return response();
    }

    default Response get(String target, String... headers) throws IOException {
        return exchange("GET", target, "", headers);
    }
}
