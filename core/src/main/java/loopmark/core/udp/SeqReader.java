package loopmark.core.udp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;

/**
 * Finds the integer {@code seq} of a datagram that is one JSON object. Of several members of that name the last counts.
 *
 * <p>An object of integers and plain ASCII strings is checked in place, without allocation. Jackson reads any other.
 * The number stays text, so it may have any length. One thread uses a reader.
 */
public final class SeqReader {
    private static final int DOUBT = -1;

    // A datagram's size is the only limit needed: nothing here recurses or converts a number.
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Datagrams.MAX_BYTES)
                    .maxNumberLength(Datagrams.MAX_BYTES)
                    .maxNameLength(Datagrams.MAX_BYTES)
                    .build())
            .build();

    private byte[] source = {};
    private int start;
    private int end;

    /** Whether the first {@code length} bytes have a {@code seq}. It can be taken until those bytes change. */
    public boolean read(byte[] json, int length) {
        source = json;
        end = 0;
        int first = skipSpace(json, 0, length);
        if (first == length || json[first] != '{') {
            return false;
        }
        return readPlain(json, first, length) ? end > 0 : readWithJackson(json, length);
    }

    /** Writes the number that was found at {@code at}, and returns the index after it. */
    public int copyTo(byte[] target, int at) {
        System.arraycopy(source, start, target, at, end - start);
        return at + end - start;
    }

    /** The number that was found. */
    public String text() {
        return new String(source, start, end - start, US_ASCII);
    }

    /** True if the object that opens at {@code at} is plain and valid; false leaves the question open. */
    private boolean readPlain(byte[] json, int at, int length) {
        do {
            at = readMember(json, skipSpace(json, at + 1, length), length);
            if (at == DOUBT) {
                return false;
            }
            at = skipSpace(json, at, length);
        } while (at < length && json[at] == ',');
        return at < length && json[at] == '}' && skipSpace(json, at + 1, length) == length;
    }

    private int readMember(byte[] json, int name, int length) {
        int nameEnd = skipString(json, name, length);
        if (nameEnd == DOUBT) {
            return DOUBT;
        }
        int colon = skipSpace(json, nameEnd, length);
        if (colon == length || json[colon] != ':') {
            return DOUBT;
        }
        int value = skipSpace(json, colon + 1, length);
        if (nameEnd - name == 5 && json[name + 1] == 's' && json[name + 2] == 'e' && json[name + 3] == 'q') {
            start = value;
            end = skipInteger(json, value, length);
            return end;
        }
        return value < length && json[value] == '"'
                ? skipString(json, value, length)
                : skipInteger(json, value, length);
    }

    private static int skipSpace(byte[] json, int at, int length) {
        while (at < length && (json[at] == ' ' || json[at] == '\n' || json[at] == '\r' || json[at] == '\t')) {
            at++;
        }
        return at;
    }

    private static int skipString(byte[] json, int at, int length) {
        if (at == length || json[at] != '"') {
            return DOUBT;
        }
        // Bytes are signed, so those beyond ASCII are below a space too.
        for (int i = at + 1; i < length && json[i] >= ' ' && json[i] != '\\'; i++) {
            if (json[i] == '"') {
                return i + 1;
            }
        }
        return DOUBT;
    }

    private static int skipInteger(byte[] json, int at, int length) {
        int first = at < length && json[at] == '-' ? at + 1 : at;
        int after = first;
        while (after < length && json[after] >= '0' && json[after] <= '9') {
            after++;
        }
        return after == first || (json[first] == '0' && after > first + 1) ? DOUBT : after;
    }

    private boolean readWithJackson(byte[] json, int length) {
        String seq = null;
        try (JsonParser parser = JSON.createParser(json, 0, length)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                JsonToken value = parser.nextToken();
                if (name.equals("seq")) {
                    seq = value == JsonToken.VALUE_NUMBER_INT ? parser.getText() : null;
                }
                parser.skipChildren();
            }
            if (seq == null || parser.nextToken() != null) {
                return false;
            }
        } catch (IOException notJson) {
            return false;
        }
        source = seq.getBytes(US_ASCII);
        start = 0;
        end = source.length;
        return true;
    }
}
