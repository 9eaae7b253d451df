package loopmark.activation.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A device's serial number and what it proves itself with: its key, or its token. */
public record Credentials(String devSn, String secret) {
    /** The longest serial number, in code points. */
    public static final int MAX_SERIAL = 128;
    /** The longest key or token, in code points. */
    public static final int MAX_SECRET = 256;

    private static final String SERIAL = "devSn";
    private static final int BYTE_ORDER_MARK = 0xEFBBBF;
    private static final int BYTE_ORDER_MARK_LENGTH = 3;

    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            // Stops a huge value from being decoded only to be refused. Skipped values are not decoded at all.
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxStringLength(4096).build())
            .build();

    /** Reads {@code {"devSn":..,"devKey":..}}, leaving the buffer as it was. */
    public static Credentials withKey(ByteBuf json) throws BadRequest {
        return read(json, "devKey");
    }

    /** Reads {@code {"devSn":..,"pt":..}}, leaving the buffer as it was. */
    public static Credentials withToken(ByteBuf json) throws BadRequest {
        return read(json, "pt");
    }

    private static Credentials read(ByteBuf json, String secretField) throws BadRequest {
        // Jackson accepts over-long encodings, which would give one device several spellings.
        if (!ByteBufUtil.isText(json, UTF_8)) {
            throw new BadRequest("the body is not valid UTF-8 (a broken sequence or an unpaired surrogate)");
        }
        try (JsonParser parser = JSON.createParser(afterByteOrderMark(json))) {
            return readObject(parser, secretField);
        } catch (StreamConstraintsException e) {
            throw new BadRequest("the body's JSON is nested too deeply, or has too long a name or number");
        } catch (IOException e) {
            throw new BadRequest("the body is not valid JSON");
        }
    }

    private static InputStream afterByteOrderMark(ByteBuf json) {
        ByteBuf view = json.duplicate();
        if (view.isReadable(BYTE_ORDER_MARK_LENGTH) && view.getUnsignedMedium(view.readerIndex()) == BYTE_ORDER_MARK) {
            view.skipBytes(BYTE_ORDER_MARK_LENGTH);
        }
        return new ByteBufInputStream(view);
    }

    private static Credentials readObject(JsonParser parser, String secretField) throws IOException, BadRequest {
        if (parser.nextToken() != JsonToken.START_OBJECT) {
            throw new BadRequest("the body must be a JSON object with " + SERIAL + " and " + secretField);
        }
        String devSn = null;
        String secret = null;
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
            parser.nextToken();
            if (field.equals(SERIAL)) {
                devSn = readText(parser, SERIAL, MAX_SERIAL, devSn);
            } else if (field.equals(secretField)) {
                secret = readText(parser, secretField, MAX_SECRET, secret);
            } else {
                parser.skipChildren();
            }
        }
        if (parser.nextToken() != null) {
            throw new BadRequest("the body is not valid JSON: something follows the object");
        }
        if (devSn == null || secret == null) {
            throw new BadRequest((devSn == null ? SERIAL : secretField) + " is missing");
        }
        return new Credentials(devSn, secret);
    }

    private static String readText(JsonParser parser, String field, int limit, @Nullable String earlier)
            throws IOException, BadRequest {
        if (earlier != null) {
            throw new BadRequest(field + " is given twice");
        }
        if (parser.currentToken() != JsonToken.VALUE_STRING) {
            throw new BadRequest(field + " must be a string");
        }
        String text;
        try {
            text = parser.getText();
        } catch (StreamConstraintsException e) {
            throw tooLong(field, limit);
        }
        if (text.isEmpty()) {
            throw new BadRequest(field + " is empty");
        }
        if (text.codePointCount(0, text.length()) > limit) {
            throw tooLong(field, limit);
        }
        if (hasUnpairedSurrogate(text)) {
            throw new BadRequest(field + " has an unpaired surrogate");
        }
        return text;
    }

    private static BadRequest tooLong(String field, int limit) {
        return new BadRequest(field + " is longer than " + limit + " characters");
    }

    /** UTF-8 cannot carry one: it would reach the stores as a question mark, and so as another device. */
    private static boolean hasUnpairedSurrogate(String text) {
        int at = 0;
        while (at < text.length()) {
            int codePoint = text.codePointAt(at);
            if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
                return true;
            }
            at += Character.charCount(codePoint);
        }
        return false;
    }

    @Override
    public String toString() {
        return "Credentials[" + devSn + "]";
    }
}
