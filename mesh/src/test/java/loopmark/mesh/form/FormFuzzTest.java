package loopmark.mesh.form;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.stream.Stream;
import loopmark.mesh.call.Payload;
import org.junit.jupiter.params.provider.MethodSource;

class FormFuzzTest {
    static Stream<byte[]> seeds() {
        return Stream.of(
                        "interface=a.B&method=hash&parameterTypesString=Ljava%2Flang%2FString%3B&parameter=abc123",
                        "parameter=%F0%9F%98%80+%c3%a9&method=m&interface=i&parameterTypesString=Ljava/lang/String;",
                        "=parameter=%&&#?")
                .map(form -> form.getBytes(ISO_8859_1));
    }

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "3m")
    void agreesWithTheStockDecoder(byte[] form) {
        String tuned = Forms.decode(new TunedFormDecoder(Payload.SLICE), form);

        if (!hasQuirkOfQueryStrings(new String(form, ISO_8859_1))) {
            assertThat(tuned).isEqualTo(Forms.decode(new StockFormDecoder(Payload.SLICE), form));
        }
    }

    /** Netty drops a leading ? and the = of an empty name, and stops after 1,024 fields. */
    private static boolean hasQuirkOfQueryStrings(String form) {
        return form.startsWith("?")
                || ("&" + form).contains("&=")
                || form.chars().filter(each -> each == '&').count() >= 1023;
    }
}
