package loopmark.clienthttp.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ReplyDecoderFuzzTest {
    static Stream<Arguments> seeds() {
        return ReplyDecoderTest.valid().stream().map(text -> Arguments.of((Object) text.getBytes(ISO_8859_1)));
    }

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "3m")
    void agreesWithNetty(byte[] wire) {
        if (wire != null) {
            Decoding.assertAgreement(wire, 1 + wire.length % 13);
        }
    }
}
