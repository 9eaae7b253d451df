package loopmark.activation.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'devSn':'add','devKey':'abc'}",
                "{'devKey':'abc','devSn':'add'}",
                " {\r\n\t'devSn' : 'add' , 'devKey' : 'abc' }\n",
                "\uFEFF{'devSn':'add','devKey':'abc'}",
                "{'x':{'devSn':1,'y':[{},null]},'devSn':'add','seq':7,'devKey':'abc','pt':false}",
                "{'dev\\u0053n':'\\u0061dd','devKey':'abc'}"
            })
    void spellingMakesNoDifference(String json) throws BadRequest {
        assertThat(Credentials.withKey(body(json))).isEqualTo(new Credentials("add", "abc"));
    }

    @Test
    void skipsAnUnknownFieldOfAnySize() throws BadRequest {
        String json = "{'note':'" + "x".repeat(100_000) + "','devSn':'add','pt':'abc'}";
        assertThat(Credentials.withToken(body(json))).isEqualTo(new Credentials("add", "abc"));
    }

    @Test
    void countsCharactersAndNotBytes() throws BadRequest {
        String serial = "😀".repeat(Credentials.MAX_SERIAL);
        String key = "键".repeat(Credentials.MAX_SECRET);
        assertThat(Credentials.withKey(body("{'devSn':'" + serial + "','devKey':'" + key + "'}")))
                .isEqualTo(new Credentials(serial, key));
    }

    @Test
    void readsOnlyTheReadableBytesAndLeavesThem() throws BadRequest {
        ByteBuf buffer = body("POST {'devSn':'add','devKey':'abc'}").skipBytes(5);
        assertThat(Credentials.withKey(buffer).devSn()).isEqualTo("add");
        assertThat(buffer.readerIndex()).isEqualTo(5);
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments("", "must be a JSON object"),
                arguments("['add']", "must be a JSON object"),
                arguments("devSn=add", "not valid JSON"),
                arguments("{'devSn':'add','devKey':'abc'", "not valid JSON"),
                arguments("{'devSn':'add','devKey':'abc'}{}", "not valid JSON"),
                arguments("{'x':" + "[".repeat(5_000), "nested too deeply"),
                arguments("{'devKey':'abc'}", "devSn is missing"),
                arguments("{'devSn':'add'}", "devKey is missing"),
                arguments("{'devSn':'','devKey':'abc'}", "devSn is empty"),
                arguments("{'devSn':null,'devKey':'abc'}", "devSn must be a string"),
                arguments("{'devSn':7,'devKey':'abc'}", "devSn must be a string"),
                arguments("{'devSn':'add','devKey':{'$ne':''}}", "devKey must be a string"),
                arguments("{'devSn':'a','devSn':'b','devKey':'abc'}", "devSn is given twice"),
                arguments("{'devSn':'" + "s".repeat(129) + "'}", "devSn is longer than 128"),
                arguments("{'devKey':'" + "k".repeat(257) + "'}", "devKey is longer than 256"),
                arguments("{'devKey':'" + "k".repeat(100_000) + "'}", "devKey is longer than 256"),
                arguments("{'devSn':'a\\ud83d','devKey':'abc'}", "devSn has an unpaired surrogate"),
                arguments("{'devSn':'add','devKey':'\\ude00\\ud83d'}", "devKey has an unpaired surrogate"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("mistakes")
    void namesTheMistake(String json, String message) {
        assertThatThrownBy(() -> Credentials.withKey(body(json)))
                .isInstanceOf(BadRequest.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"c1a1", "eda0bd", "ff", "e994"})
    void refusesBytesThatAreNotUtf8(String hex) {
        ByteBuf json = Unpooled.copiedBuffer(
                "{\"devSn\":\"".getBytes(UTF_8),
                ByteBufUtil.decodeHexDump(hex),
                "\",\"devKey\":\"abc\"}".getBytes(UTF_8));
        assertThatThrownBy(() -> Credentials.withKey(json)).hasMessageContaining("not valid UTF-8");
    }

    private static ByteBuf body(String json) {
        return Unpooled.wrappedBuffer(json.replace('\'', '"').getBytes(UTF_8));
    }
}
