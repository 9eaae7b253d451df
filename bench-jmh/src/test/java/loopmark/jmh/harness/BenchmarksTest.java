package loopmark.jmh.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import loopmark.testkit.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

class BenchmarksTest {
    static Stream<String> benchmarks() {
        return BenchmarkList.defaultList()
                .getAll(OutputFormatFactory.createFormatInstance(System.out, VerboseMode.SILENT), List.of())
                .stream()
                .map(BenchmarkListEntry::getUsername)
                .distinct();
    }

    /** A few calls in this JVM: enough to show that one call leaves the state fit for the next, and leaks nothing. */
    @ParameterizedTest
    @MethodSource("benchmarks")
    void runs(String benchmark) throws RunnerException {
        Options once = new OptionsBuilder()
                .include(Pattern.quote(benchmark) + "$")
                .mode(Mode.SingleShotTime)
                .forks(0)
                .warmupIterations(0)
                .measurementIterations(1)
                .measurementBatchSize(3)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        assertThat(new Runner(once).run()).isNotEmpty();
    }

    @Test
    void theMicroScenarioNamesOnlyBenchmarksThatExist() throws IOException {
        String scenario = Files.readString(Programs.root().resolve("scenarios/micro.toml"));
        Stream<String> named = Pattern.compile("jmh.benchmark = \"(.*)\"")
                .matcher(scenario)
                .results()
                .map(line -> "." + line.group(1));
        assertThat(named).isNotEmpty().allMatch(name -> benchmarks().anyMatch(known -> known.endsWith(name)));
    }

    @Test
    void allocationIsMeasuredUnlessAProfilerIsNamed() {
        assertThat(Benchmarks.withDefaultProfiler("Routing")).containsExactly("-prof", "gc", "Routing");
        assertThat(Benchmarks.withDefaultProfiler("-prof", "stack")).containsExactly("-prof", "stack");
    }
}
