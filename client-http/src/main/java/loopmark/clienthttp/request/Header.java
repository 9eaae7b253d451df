package loopmark.clienthttp.request;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import loopmark.core.cli.UsageError;

/**
 * One request header.
 *
 * @param value one character for each byte on the wire
 */
public record Header(String name, String value) {
    /** Reads {@code Name: value}. The error does not quote the value, which may be a credential. */
    public static Header parse(String text) {
        int colon = text.indexOf(':');
        String name = colon < 0 ? "" : text.substring(0, colon).strip();
        if (!isToken(name)) {
            throw new UsageError("--header must be written as 'Name: value'");
        }
        String value = new String(text.substring(colon + 1).strip().getBytes(UTF_8), ISO_8859_1);
        if (HttpHeaderValidationUtil.validateValidHeaderValue(value) != -1) {
            throw new UsageError("--header " + name + " has a line break or another control character in its value");
        }
        Header header = new Header(name, value);
        if (header.is("Content-Length") || header.is("Transfer-Encoding")) {
            throw new UsageError("--header " + name + " cannot be given: the client sends the length of --body");
        }
        return header;
    }

    public boolean is(String otherName) {
        return name.equalsIgnoreCase(otherName);
    }

    static boolean isToken(String text) {
        return !text.isEmpty()
                && text.chars().allMatch(c -> c < 0x80)
                && HttpHeaderValidationUtil.validateToken(text) == -1;
    }
}
