package loopmark.http.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import loopmark.http.Wire;
import loopmark.http.connection.Codec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouterTest {
    private final Router router = Router.builder("im/")
            .get("/", request -> ReplyHead.OK_TEXT.reply("root"))
            .get("/topic/", (request, topic) -> ReplyHead.OK_TEXT.reply("[" + topic + "]"))
            .any("/any", request -> ReplyHead.OK_TEXT.reply(request.method().name()))
            .build();

    @ParameterizedTest
    @CsvSource({
        "GET /im, 200, root",
        "GET /im/?q=/any, 200, root",
        "GET http://h/im/any, 200, GET",
        "BREW /im/any, 200, BREW",
        "GET /im/topic/a+b%2Fc, 200, [a+b/c]",
        "GET /im/topic/%ff, 400, percent-encoded",
        "GET /im/topic/%2, 400, percent-encoded",
        "GET /im/topic/, 404, no such path",
        "GET /imx, 404, no such path",
        "GET /any, 404, no such path",
        "POST /im/, 405, 'allow: GET, HEAD'"
    })
    void routesByPathAndMethod(String line, int status, String text) {
        try (Wire wire = new Wire(Codec.TUNED, router)) {
            assertThat(wire.send(line + " HTTP/1.0\r\n\r\n").text())
                    .startsWith("HTTP/1.1 " + status)
                    .contains(text);
        }
    }

    @Test
    void aHeaderCannotHoldALineBreak() {
        assertThatIllegalArgumentException().isThrownBy(() -> ReplyHead.OK_TEXT.with("x", "a\r\nset-cookie: b"));
    }
}
