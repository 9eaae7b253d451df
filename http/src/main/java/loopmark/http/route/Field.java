package loopmark.http.route;

import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import io.netty.util.AsciiString;

/** A reply's header, with its name in lower case. It cannot hold a line break. */
public record Field(AsciiString name, AsciiString value) {
    public Field {
        if (HttpHeaderValidationUtil.validateToken(name) != -1
                || HttpHeaderValidationUtil.validateValidHeaderValue(value) != -1) {
            throw new IllegalArgumentException("not a valid header: " + name);
        }
    }

    public static Field of(CharSequence name, CharSequence value) {
        return new Field(AsciiString.of(name).toLowerCase(), AsciiString.of(value));
    }

    @Override
    public String toString() {
        return name + ": " + value;
    }
}
