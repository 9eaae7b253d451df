package loopmark.core.udp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class DecimalCounterTest {
    @Test
    void countsAsLongToStringDoes() {
        byte[] message = "n=.........".getBytes(US_ASCII);
        DecimalCounter counter = new DecimalCounter(message, 2);
        for (int n = 1; n <= 100_001; n++) {
            int end = counter.increment();
            message[end] = '}';
            assertEquals("n=" + n, new String(message, 0, end, US_ASCII));
        }
    }
}
