package loopmark.core.log;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.impl.Log4jLogEvent;
import org.apache.logging.log4j.core.layout.PatternLayout;
import org.junit.jupiter.api.Test;

class LineHeadsTest {
    private static final long NOON = 1_800_000_000_000L;

    private final PatternLayout layout = PatternLayout.newBuilder()
            .setPattern("%d{yyyy-MM-dd HH:mm:ss.SSS}|%level|%t|%C|%M|")
            .build();
    private final LineHeads heads = new LineHeads(layout);

    @Test
    void givesWhatTheLayoutWouldWhicheverFieldChanges() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            // Few values, so that an event often differs from its thread's last in one field or none.
            LogEvent event = event(NOON + i / 100 - random.nextInt(2), "loop-" + random.nextInt(2))
                    .setThreadId(1 + 32 * random.nextInt(3))
                    .setLevel(random.nextBoolean() ? Level.INFO : Level.WARN)
                    .setSource(RequestLog.site(
                            random.nextBoolean() ? String.class : Long.class, random.nextBoolean() ? "a" : "b"))
                    .build();

            assertThat(new String(heads.of(event), US_ASCII)).isEqualTo(layout.toSerializable(event));
        }
    }

    @Test
    void threadsThatTakeTurnsEachKeepTheirHead() {
        byte[] first = heads.of(event(NOON, "loop-1").setThreadId(1).build());
        heads.of(event(NOON, "loop-2").setThreadId(2).build());

        assertThat(heads.of(event(NOON, "loop-1").setThreadId(1).build())).isSameAs(first);
    }

    @Test
    void aThreadsNameCannotEndTheLine() {
        assertThat(new String(heads.of(event(NOON, "a\nb\u00e9").build()), US_ASCII))
                .endsWith("|INFO|a?b?|java.lang.String|a|");
    }

    private static Log4jLogEvent.Builder event(long millis, String thread) {
        return Log4jLogEvent.newBuilder()
                .setTimeMillis(millis)
                .setLevel(Level.INFO)
                .setThreadName(thread)
                .setSource(RequestLog.site(String.class, "a"));
    }
}
