package loopmark.serverhttp.support;

import java.util.Map;

/** A reply as a client saw it. Header names are in lower case, and the body has one character for each byte. */
public record Response(int status, Map<String, String> headers, String body) {
    public String header(String name) {
        return headers.get(name);
    }
}
