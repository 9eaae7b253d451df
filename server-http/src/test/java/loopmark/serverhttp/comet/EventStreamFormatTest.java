package loopmark.serverhttp.comet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class EventStreamFormatTest {
    static Stream<Arguments> messages() {
        return Stream.of(
                arguments("", "data: \n\n"),
                arguments(" grüß", "data:  grüß\n\n"),
                arguments("a\nb\rc\r\nd", "data: a\ndata: b\ndata: c\ndata: d\n\n"),
                arguments("a\n\r", "data: a\ndata: \ndata: \n\n"),
                arguments("a\n\nevent: forged", "data: a\ndata: \ndata: event: forged\n\n"));
    }

    @ParameterizedTest
    @MethodSource("messages")
    void aMessageStaysOneEvent(String message, String event) {
        assertThat(EventStreamFormat.event(message.getBytes(UTF_8)))
                .asString(UTF_8)
                .isEqualTo(event);
    }
}
