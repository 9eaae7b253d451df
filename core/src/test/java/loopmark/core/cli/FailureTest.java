package loopmark.core.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class FailureTest {
    @Test
    void aReasonIsTheSameOnEveryTransport() {
        IOException epoll = new IOException("bind(..) failed with error(-98): Address already in use");

        assertThat(Failure.reason(new IllegalStateException(epoll))).isEqualTo("Address already in use");
    }
}
