package loopmark.clientudp.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** The client takes exactly the replies that a regular expression describes. */
class ReplyFuzzTest {
    private static final String NUMBER = "[1-9]\\d{0,17}";
    private static final Pattern COUNT =
            Pattern.compile("\\{\"pt\":\"fZud4fM6SUuvvvBoFyGNYw\",\"count\":" + NUMBER + ",\"seq\":(" + NUMBER + ")}");
    private static final Pattern ECHO = Pattern.compile("\\{\"seq\":(" + NUMBER + ")} *");
    private static final int SIZE = 20;

    private final ReplyCheck count = new ReplyCheck(new Messages(Mode.COUNT, 0, 1));
    private final ReplyCheck echo = new ReplyCheck(new Messages(Mode.ECHO, SIZE, 1));

    static Stream<byte[]> seeds() {
        return Stream.of(
                        "{'pt':'fZud4fM6SUuvvvBoFyGNYw','count':12,'seq':345}",
                        "{'pt':'fZud4fM6SUuvvvBoFyGNYw','count':12,'seq':345} ",
                        "{'pt':'fZud4fM6SUuvvvBoFyGNYw','count':12,'seq':345",
                        "{'pt':'fZud4fM6SUuvvvBoFyGNYw','count':0,'seq':1}",
                        "{'pt':'fZud4fM6SUuvvvBoFyGNYw','count':1}",
                        "{'seq':7}           ",
                        "{'seq':7}          x",
                        "{'seq':7}",
                        "{'seq':1234567890123456}",
                        "{'seq':12345678901234567890}",
                        "{'seq':1234567890123")
                .map(reply -> reply.replace('\'', '"').getBytes(ISO_8859_1));
    }

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "3m")
    void agreesWithThePatterns(byte[] reply) {
        String text = new String(reply, ISO_8859_1);
        boolean rightLength = reply.length == Math.max(SIZE, text.indexOf('}') + 1);

        assertThat(count.answered(reply, reply.length)).isEqualTo(seq(COUNT, text));
        assertThat(echo.answered(reply, reply.length)).isEqualTo(rightLength ? seq(ECHO, text) : ReplyCheck.NONE);
        assertThat(echo.named(reply, reply.length)).isNotNegative();
    }

    private static long seq(Pattern right, String reply) {
        Matcher matcher = right.matcher(reply);
        return matcher.matches() ? Long.parseLong(matcher.group(1)) : ReplyCheck.NONE;
    }
}
