package loopmark.mesh.form;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import loopmark.mesh.call.Call;
import loopmark.mesh.call.Operation;
import loopmark.mesh.call.Payload;

/**
 * Finds the four fields where they lie, with no String and no map. A parameter without escapes is not even copied.
 * One thread uses an instance.
 */
@SuppressWarnings("EnumOrdinal") // The arrays are made from values(), in the same order.
public final class TunedFormDecoder implements FormDecoder {
    private static final Field[] FIELDS = Field.values();
    private static final byte[][] KEYS =
            Arrays.stream(FIELDS).map(field -> field.key.getBytes(US_ASCII)).toArray(byte[][]::new);
    private static final byte[] ONE_STRING = Operation.PARAMETER_TYPES.getBytes(US_ASCII);
    private static final int ABSENT = -1;

    private final Operation.Reader operations = new Operation.Reader();
    private final int[] starts = new int[FIELDS.length];
    private final int[] ends = new int[FIELDS.length];
    private final Payload payload;

    public TunedFormDecoder(Payload payload) {
        this.payload = payload;
    }

    @Override
    public Call decode(ByteBuf body, long deadline) {
        Escapes.check(body, body.readerIndex(), body.writerIndex());
        findFields(body);
        if (!Escapes.decodesTo(body, start(Field.TYPES), end(Field.TYPES), ONE_STRING)) {
            throw Field.otherSignature();
        }
        return new Call(operation(body), parameter(body), deadline);
    }

    private void findFields(ByteBuf body) {
        Arrays.fill(starts, ABSENT);
        int limit = body.writerIndex();
        for (int at = body.readerIndex(); at < limit; ) {
            int end = find(body, at, limit, '&');
            int equals = find(body, at, end, '=');
            for (int i = 0; i < KEYS.length; i++) {
                if (starts[i] == ABSENT && Escapes.decodesTo(body, at, equals, KEYS[i])) {
                    starts[i] = Math.min(equals + 1, end);
                    ends[i] = end;
                    break;
                }
            }
            at = end + 1;
        }
        for (Field field : FIELDS) {
            if (start(field) == ABSENT) {
                throw field.missing();
            }
        }
    }

    private Operation operation(ByteBuf body) {
        if (isEscaped(body, Field.INTERFACE) || isEscaped(body, Field.METHOD)) {
            return new Operation(
                    Escapes.decode(body, start(Field.INTERFACE), end(Field.INTERFACE)),
                    Escapes.decode(body, start(Field.METHOD), end(Field.METHOD)));
        }
        return operations.read(
                body, start(Field.INTERFACE), length(Field.INTERFACE), start(Field.METHOD), length(Field.METHOD));
    }

    private ByteBuf parameter(ByteBuf body) {
        if (!isEscaped(body, Field.PARAMETER)) {
            return take(body, start(Field.PARAMETER), length(Field.PARAMETER));
        }
        ByteBuf decoded = body.alloc().buffer(length(Field.PARAMETER));
        try {
            Escapes.decode(body, start(Field.PARAMETER), end(Field.PARAMETER), decoded);
            return take(decoded, 0, decoded.readableBytes());
        } finally {
            decoded.release();
        }
    }

    private ByteBuf take(ByteBuf text, int index, int length) {
        Call.checkParameter(text, index, length);
        return payload.take(text, index, length);
    }

    private boolean isEscaped(ByteBuf body, Field field) {
        int end = end(field);
        return find(body, start(field), end, '%') < end || find(body, start(field), end, '+') < end;
    }

    private int start(Field field) {
        return starts[field.ordinal()];
    }

    private int end(Field field) {
        return ends[field.ordinal()];
    }

    private int length(Field field) {
        return end(field) - start(field);
    }

    /** The index of {@code wanted}, or {@code end}. Netty compares eight bytes at a time. */
    private static int find(ByteBuf body, int start, int end, char wanted) {
        int found = body.indexOf(start, end, (byte) wanted);
        return found < 0 ? end : found;
    }
}
