package loopmark.runner.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormulaTest {
    private static final Map<String, Double> VALUES = Map.of("connections", 512.0, "agent-1.calls{to=\"a b\"}", 6.0);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 + 2 * 3                        | 7
            (1 + 2) * 3                      | 9
            8 - 2 - 1                        | 5
            8 / 2 / 2                        | 2
            min(connections, 600) / 0.5      | 1024
            max(1e3, agent-1.calls{to="a b"} - 1) | 1000
            min(absent, 1)                   | NaN
            """)
    void evaluates(String text, String expected) {
        Double value = Formula.parse(text).evaluate(name -> VALUES.getOrDefault(name, Double.NaN));

        assertThat(value).isEqualTo(Double.valueOf(expected));
    }

    @Test
    void boundsTheDepthOfBrackets() {
        assertThat(Formula.parse("(".repeat(32) + "7" + ")".repeat(32)).evaluate(VALUES::get))
                .isEqualTo(7);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Formula.parse("(".repeat(999)))
                .withMessageContaining("at most 32 open brackets");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1 +", "1 2", "(1", "min(1)", "sqrt(4)"})
    void saysWhereItIsMalformed(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Formula.parse(text))
                .withMessageContaining("at character");
    }
}
