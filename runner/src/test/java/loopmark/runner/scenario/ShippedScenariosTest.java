package loopmark.runner.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import loopmark.input.toml.Table;
import loopmark.runner.probe.Kinds;
import loopmark.testkit.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShippedScenariosTest {
    private final Catalog catalog =
            new Catalog(new ScenarioReader(Programs.root(), Kinds.names(), Map.of(), Table.empty("flags")));

    @Test
    void everyScenarioLoadsAndPassesTheChecksOfItsKind() {
        assertThat(catalog.scenarios()).isNotEmpty().allSatisfy(scenario -> {
            assertThat(Kinds.experiment(scenario, false).estimate()).isPositive();
        });
    }

    @Test
    void everySuiteLoads() {
        assertThat(catalog.suiteNames())
                .contains("quick", "all")
                .allSatisfy(name -> assertThat(catalog.resolve(name).entries()).isNotEmpty());
    }

    @Test
    void allRunsEachScenarioOnceUnlessItOptsOut() {
        assertThat(scenariosOf("all"))
                .extracting(Scenario::name)
                .containsExactlyInAnyOrderElementsOf(catalog.scenarios().stream()
                        .filter(Scenario::inAll)
                        .map(Scenario::name)
                        .toList())
                .doesNotContain("calibration", "jdks");
    }

    @Test
    void allPricesEveryDecisionOfItsScenarios() {
        List<Scenario> whole =
                catalog.scenarios().stream().filter(Scenario::inAll).toList();

        assertThat(decisions(scenariosOf("all"))).containsExactlyInAnyOrderElementsOf(decisions(whole));
    }

    @Test
    void aSuitesTimingLeavesAScenariosOwn(@TempDir Path folder) throws IOException {
        assertThat(scenariosOf(suite(folder, "duration = '1s'\nothers = true")))
                .extracting(Scenario::name, scenario -> scenario.timing().duration())
                .contains(tuple("hello", Duration.ofSeconds(1)), tuple("soak", Duration.ofMinutes(10)));
    }

    @Test
    void aRunDecidesItsOwnReuse(@TempDir Path folder) throws IOException {
        String suite = suite(folder, """
                reuse = true
                [[run]]
                scenario = "hello"
                reuse = false
                [[run]]
                scenario = "mesh"
                """);

        assertThat(catalog.resolve(suite).entries())
                .extracting(entry -> entry.scenario().name(), Catalog.Entry::reuse)
                .containsExactly(tuple("hello", false), tuple("mesh", true));
    }

    @Test
    void aSuiteMayNotNameAScenarioTwice(@TempDir Path folder) throws IOException {
        String suite = suite(folder, "run = [{ scenario = 'hello' }, { scenario = 'hello' }]");

        assertThatThrownBy(() -> catalog.resolve(suite)).hasMessageContaining("each scenario once");
    }

    @Test
    void quickHasAtMostTenVariants() {
        assertThat(scenariosOf("quick")).flatMap(Scenario::variants).hasSizeLessThanOrEqualTo(10);
    }

    private static List<String> decisions(List<Scenario> scenarios) {
        return scenarios.stream()
                .flatMap(scenario -> scenario.variants().stream()
                        .filter(variant -> variant.decision() != null)
                        .map(variant -> scenario.name() + "/" + variant.name()))
                .toList();
    }

    private List<Scenario> scenariosOf(String suite) {
        return catalog.resolve(suite).entries().stream()
                .map(Catalog.Entry::scenario)
                .toList();
    }

    private static String suite(Path folder, String keys) throws IOException {
        return Files.writeString(folder.resolve("suite.toml"), "format = 1\ndescription = 'Mine'\n" + keys)
                .toString();
    }
}
