package loopmark.activation.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import loopmark.activation.store.SessionStore.Session;
import org.junit.jupiter.api.Test;

class MemoryStoresTest {
    private static final Duration TTL = Duration.ofHours(1);

    private final AtomicLong clock = new AtomicLong();
    private final MemorySessions sessions = new MemorySessions(1, TTL, clock::get);

    @Test
    void aSessionExpires() {
        sessions.put(List.of(new Session("a", "token")));
        clock.set(TTL.toNanos() - 1);
        assertThat(sessions.tokensOf(List.of("a", "b")).join()).containsExactly(Optional.of("token"), Optional.empty());
        clock.incrementAndGet();
        assertThat(sessions.tokensOf(List.of("a")).join()).containsExactly(Optional.empty());
    }

    @Test
    void onlyAnExpiredSessionGivesUpItsRoom() {
        List<Session> three = List.of(new Session("a", "1"), new Session("b", "2"), new Session("a", "3"));
        assertThat(sessions.put(three).join()).containsExactly(true, false, true);
        clock.set(TTL.toNanos());
        assertThat(sessions.put(List.of(new Session("b", "4"))).join()).containsExactly(true);
    }

    @Test
    void theHashIsOfTheLengthPrefixedFields() {
        // printf '\0\0\0\3add\0\0\0\3abc' | sha256sum
        assertThat(HexFormat.of().formatHex(KeyHash.of("add", "abc").toBytes()))
                .isEqualTo("9ce899fe9e7874b49127b3b3f083889b74ed5ace1e00385a48b0711874ad64d2");
        assertThat(KeyHash.of("ad", "dabc")).isNotEqualTo(KeyHash.of("add", "abc"));
    }
}
