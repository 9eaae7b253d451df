package loopmark.mesh.link;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PendingCallsTest {
    private final PendingCalls<Integer> pending = new PendingCalls<>();

    @Test
    void aLateReplyDoesNotFindTheCallThatTookItsPlace() {
        long timedOut = pending.add(1);
        assertThat(pending.removeIf(call -> true)).containsExactly(1);
        long next = pending.add(2);

        assertThat(pending.remove(timedOut)).isNull();
        assertThat(pending.remove(-1)).isNull();
        assertThat(pending.select(call -> true)).containsExactly(2);
        assertThat(pending.remove(next)).isEqualTo(2);
        assertThat(pending.remove(next)).isNull();
        assertThat(pending.size()).isZero();
    }

    @Test
    void behavesLikeAMap() {
        Random random = new Random(1);
        Map<Long, Integer> oracle = new HashMap<>();
        List<Long> issued = new ArrayList<>();
        for (int call = 0; call < 5_000; call++) {
            long added = pending.add(call);
            assertThat(oracle.put(added, call)).isNull();
            issued.add(added);

            long any = issued.get(random.nextInt(issued.size()));
            assertThat(pending.remove(any)).isEqualTo(oracle.remove(any));
            assertThat(pending.size()).isEqualTo(oracle.size());
        }
    }
}
