package loopmark.runner.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class FormulaFuzzTest {
    static Stream<byte[]> seeds() {
        return Stream.of("min(a, 600) / 0.05", "s.x_total{k=\"v\"} - 1e3", "(".repeat(999), "1+".repeat(499) + "1")
                .map(text -> text.getBytes(UTF_8));
    }

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "3m")
    void aFormulaIsRefusedOrMeansTheSameWithoutItsOuterSpace(byte[] bytes) {
        String text = bytes == null ? "" : new String(bytes, UTF_8);
        Formula formula;
        try {
            formula = Formula.parse(text);
        } catch (IllegalArgumentException refused) {
            assertThat(refused).hasMessageContaining("character");
            return;
        }
        Double value = formula.evaluate(String::length);
        assertThat(value).isEqualTo(Double.valueOf(Formula.parse(text.strip()).evaluate(String::length)));
    }
}
