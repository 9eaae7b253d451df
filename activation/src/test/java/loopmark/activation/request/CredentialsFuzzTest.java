package loopmark.activation.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class CredentialsFuzzTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    static Stream<byte[]> seeds() {
        return Stream.of(
                        "{\"devSn\":\"add\",\"devKey\":\"abc\"}",
                        "\uFEFF{\"x\":[{\"y\":1.5e3}],\"devKey\":\"\\ud83d\\ude00\",\"devSn\":\"设备\"}",
                        "{\"devSn\":\"\\ud83d\",\"devKey\":7}")
                .map(json -> json.getBytes(UTF_8));
    }

    /** A body is refused in words that need no escaping, or is read as a full JSON parser reads it. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "3m")
    void agreesWithATreeParser(byte[] body) throws IOException {
        if (body == null) {
            return;
        }
        Credentials read;
        try {
            read = Credentials.withKey(Unpooled.wrappedBuffer(body));
        } catch (BadRequest refused) {
            assertThat(refused.explanation()).doesNotContain("\"", "\\");
            return;
        }
        JsonNode tree = JSON.readTree(new String(body, UTF_8).replaceFirst("^\uFEFF", ""));
        assertThat(read)
                .isEqualTo(new Credentials(
                        tree.get("devSn").textValue(), tree.get("devKey").textValue()));
    }
}
