package loopmark.mesh.form;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.List;
import java.util.Map;
import loopmark.mesh.call.Call;
import loopmark.mesh.call.Operation;
import loopmark.mesh.call.Payload;

/** {@code --codec stock}: Netty's QueryStringDecoder, by way of Strings and a map. */
public record StockFormDecoder(Payload payload) implements FormDecoder {
    private static final int MAX_FIELDS = 1024;

    @Override
    public Call decode(ByteBuf body, long deadline) {
        Map<String, List<String>> fields = fields(body);
        byte[] service = value(fields, Field.INTERFACE).getBytes(ISO_8859_1);
        byte[] method = value(fields, Field.METHOD).getBytes(ISO_8859_1);
        String types = value(fields, Field.TYPES);
        ByteBuf parameter =
                Unpooled.wrappedBuffer(value(fields, Field.PARAMETER).getBytes(ISO_8859_1));
        try {
            if (!types.equals(Operation.PARAMETER_TYPES)) {
                throw Field.otherSignature();
            }
            Operation operation = new Operation(service, method);
            Call.checkParameter(parameter, 0, parameter.readableBytes());
            return new Call(operation, payload.take(parameter, 0, parameter.readableBytes()), deadline);
        } finally {
            parameter.release();
        }
    }

    // ISO 8859-1 keeps every byte, where UTF-8 would replace broken ones and so change the call. In a body # is text.
    private static Map<String, List<String>> fields(ByteBuf body) {
        String form = body.toString(ISO_8859_1).replace("#", "%23");
        try {
            return new QueryStringDecoder(form, ISO_8859_1, false, MAX_FIELDS, true).parameters();
        } catch (IllegalArgumentException e) {
            throw Field.badEscape();
        }
    }

    private static String value(Map<String, List<String>> fields, Field field) {
        List<String> values = fields.get(field.key);
        if (values == null) {
            throw field.missing();
        }
        return values.get(0);
    }
}
