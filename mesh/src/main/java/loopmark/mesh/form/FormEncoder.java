package loopmark.mesh.form;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import loopmark.mesh.call.Call;
import loopmark.mesh.call.Operation;

/** Writes a call as a form again, for {@code --link http}. */
public final class FormEncoder {
    private FormEncoder() {}

    public static String encode(Call call) {
        return String.join(
                "&",
                pair(Field.INTERFACE, call.operation().service()),
                pair(Field.METHOD, call.operation().method()),
                pair(Field.TYPES, Operation.PARAMETER_TYPES),
                pair(Field.PARAMETER, call.parameter().toString(UTF_8)));
    }

    private static String pair(Field field, String value) {
        return field.key + "=" + URLEncoder.encode(value, UTF_8);
    }
}
