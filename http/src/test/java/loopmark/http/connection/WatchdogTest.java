package loopmark.http.connection;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import loopmark.http.Wire;
import loopmark.http.route.ReplyHead;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The timeout is so short that every request is overdue at the first sweep, as it would be after a long pause. */
class WatchdogTest {
    private static final Limits HASTY =
            new Limits(200, 400, 1000, 1000, Duration.ofNanos(1), Duration.ofHours(1), Duration.ZERO, 1);
    private static final String BEGINNING = "GET / HTTP/1.1\r\n";

    @ParameterizedTest
    @EnumSource
    void whatArrivedDuringAPauseOfTheLoopIsStillServed(Codec codec) {
        try (Wire wire = connect(codec)) {
            wire.send(BEGINNING).tick().send("Host: h\r\n\r\n");

            assertThat(wire.text()).startsWith("HTTP/1.1 200");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRequestThatStaysUnfinishedGets408(Codec codec) {
        try (Wire wire = connect(codec)) {
            wire.send(BEGINNING).tick().tick().tick();

            assertThat(wire.text()).startsWith("HTTP/1.1 408");
        }
    }

    private static Wire connect(Codec codec) {
        return new Wire(codec, HASTY, request -> ReplyHead.OK_TEXT.reply("fine"));
    }
}
