package loopmark.testkit;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.netty.buffer.ByteBufAllocator;
import io.netty.util.LeakPresenceDetector;
import io.netty.util.ResourceLeakDetector;
import org.junit.jupiter.api.Test;

class LeakCheckTest {
    @Test
    void anUnreleasedBufferIsFoundEvenWhenAServerHasTurnedDetectionOff() {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        ByteBufAllocator.DEFAULT.buffer().writeByte(1);

        assertThatIllegalStateException().isThrownBy(LeakPresenceDetector::check);
    }
}
