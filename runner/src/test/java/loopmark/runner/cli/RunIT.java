package loopmark.runner.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import loopmark.runner.results.Metrics;
import loopmark.runner.results.Problems;
import loopmark.runner.results.VariantResult;
import loopmark.testkit.Child;
import loopmark.testkit.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunIT {
    @TempDir
    Path folder;

    @Test
    void everyDriverMeasuresTheRealServer() throws IOException {
        List.of("wrk", "ab", "h2load").forEach(Programs::require);
        Programs.jar("server-http/target/server-http.jar");
        try (Run run = Run.of(folder, """
                duration = "2s"
                ceiling = "connections / 0.5"
                metrics.counted = "server.loopmark_requests_total"
                [[process]]
                name = "server"
                program = "server-http"
                shared = true
                args = ["--tls-port", "0"]
                [load]
                connections = 4
                body = '@"e" $${x}'
                expect-body = '@"e" $${x}'
                [[variant]]
                name = "wrk"
                load.driver = "wrk"
                [[variant]]
                name = "ab"
                load = { driver = "ab", requests = 200, keep-alive = false }
                [[variant]]
                name = "h2load"
                load = { driver = "h2load", requests = 200, protocol = "h2", streams = 4 }
                [[variant]]
                name = "builtin"
                load = { driver = "wrk", requests = 200, pipeline = 4 }
                """, "--rounds=1", "--reuse")) {
            Child.Result result = run.expectExit(0);

            assertThat(run.scenario().variants()).hasSize(4).allSatisfy(variant -> {
                assertThat(variant.setup().driver()).isEqualTo(variant.name());
                assertThat(variant.metrics())
                        .containsKeys(
                                Metrics.RPS, Metrics.P50, Metrics.P99, Metrics.ALLOCATED, "gcMillis", "residentBytes");
                assertThat(variant.metrics().get(Metrics.CEILING).value()).isEqualTo(8);
                assertThat(variant.processes()).containsKeys("server", "driver");
                assertThat(variant.problems()).contains(Problems.NOT_WARM);
            });
            assertThat(List.of("ab", "h2load", "builtin"))
                    .allSatisfy(
                            name -> assertThat(run.variant(name).rounds().get(0).requests())
                                    .isEqualTo(200));
            assertThat(run.variant("builtin").metrics().get("counted").value()).isEqualTo(200);
            assertThat(run.variant("wrk").metrics()).containsKey(Metrics.CPU);
            assertThat(run.textOf("server.log")).containsOnlyOnce("\"event\":\"ready\"");
            assertThat(result.out()).contains("wrk cannot count requests", "in these processes");
            assertThat(result.err()).contains("] mine, ab: round 1 of 1");
            assertThat(List.of("results.csv", "report.md", "report.html", "raw/mine/wrk/round-1-micros.hgrm"))
                    .allSatisfy(file -> assertThat(run.out.resolve(file)).isNotEmptyFile());
        }
    }

    @Test
    void eachRoundHasAFreshProcessAndStepsAreComparedAtTheSameValue() throws IOException {
        try (Run run = Run.of(folder, """
                kind = "steps"
                steps = { variable = "n", values = [99] }
                load = { driver = "builtin", connections = 1, requests = "${n}" }
                variant = [{ name = "a" }, { name = "b" }]
                """ + Run.PLANTED, "--rounds=2", "--set", "n=5,10")) {
            Child.Result result = run.expectExit(0);

            assertThat(run.scenario().variants())
                    .extracting(
                            VariantResult::name,
                            VariantResult::baseline,
                            variant -> variant.rounds().get(1).requests())
                    .containsExactly(
                            tuple("a@5", null, 5L),
                            tuple("b@5", "a@5", 5L),
                            tuple("a@10", null, 10L),
                            tuple("b@10", "a@10", 10L));
            assertThat(run.serverPids()).hasSize(8);
            assertThat(result.err())
                    .containsSubsequence("a@5: round 1", "b@10: round 1", "b@10: round 2", "a@5: round 2");
        }
    }

    @Test
    void aSearchFindsTheHighestValueThatPasses() throws IOException {
        try (Run run = Run.of(folder, """
                kind = "search"
                search = { variable = "n", from = 10, to = 100, precision = 0.01 }
                load = { driver = "builtin", connections = 1, requests = 3, path = "/size/${n}", check = false }
                """ + Run.PLANTED)) {
            run.expectExit(0);

            assertThat(run.scenario().variants())
                    .filteredOn(VariantResult::valid)
                    .last()
                    .extracting(VariantResult::name)
                    .isEqualTo("default@37");
            assertThat(run.variant("default@38-again").overshot()).isTrue();
            assertThat(run.serverPids()).hasSize(1);
        }
    }

    @Test
    void aSearchCallsATrialValidWhereOnlyItsBaselineDidNotPass() throws IOException {
        try (Run run = Run.of(folder, """
                kind = "search"
                search = { variable = "n", from = 37, to = 38, precision = 0.01 }
                load = { driver = "builtin", connections = 1, requests = 3, path = "/size/${n}", check = false }
                variant = [{ name = "limited" }, { name = "free", load.path = "/?${n}" }]
                """ + Run.PLANTED)) {
            assertThat(run.expectExit(0).out())
                    .containsPattern("limited@38 .* did not pass")
                    .containsPattern("free@38 .* valid")
                    .doesNotContain("INVALID");
        }
    }

    @ParameterizedTest
    @CsvSource({"/size/${n}, no value at which mine/default passes", "/dies?${n}, process-died"})
    void aSearchFailsIfNothingPassesOrItsServerDies(String path, String says) throws IOException {
        try (Run run = Run.of(folder, """
                kind = "search"
                search = { variable = "n", from = 50, to = 100 }
                load = { connections = 1, requests = 3, path = "PATH", check = false }
                """.replace("PATH", path) + Run.PLANTED)) {
            assertThat(run.expectExit(1).err()).contains(says);
        }
    }

    @Test
    void aFolderThatAnotherRunHasClaimedIsRefused() throws IOException {
        Files.createDirectories(folder.resolve("the results/raw"));
        try (Run run = Run.of(folder, Run.PLANTED)) {
            assertThat(run.expectExit(2).err()).contains("another run");
        }
    }

    @Test
    void aRefusedCommandLeavesNoFolder() throws IOException {
        try (Run run = new Run(folder, "--url=http://127.0.0.1:1/", "--pid=999999999")) {
            run.expectExit(2);
            assertThat(run.out).doesNotExist();
        }
    }

    @Test
    void aGateAddsRoundsUntilItCanDecide() throws IOException {
        try (PlantedServer server = new PlantedServer(0);
                Run run = new Run(
                        folder,
                        "--url=old=" + server.url("/?a=b"),
                        "--url=new=" + server.url("/"),
                        "--driver=builtin",
                        "--connections=1",
                        "--requests=5",
                        "--rounds=2",
                        "--metric=p99",
                        "--fail-if-slower=100000%",
                        "--max-time=1h")) {
            assertThat(run.expectExit(0).out())
                    .contains("Gate passed: url, new against old", "describes these processes");

            assertThat(run.variant("new").rounds()).hasSizeGreaterThan(2);
        }
    }

    @Test
    void aSkippedVariantDoesNotLetTheGatePassAndNoPasswordIsSaved() throws IOException {
        String scenario = """
                load = { driver = "builtin", connections = 1, requests = 3 }
                [[process]]
                name = "redis"
                role = "store"
                command = ["never-started"]
                uri = "redis://127.0.0.1:${port}"
                """ + Run.PLANTED + """
                args = ["${redis.uri}", "--password", "${password}"]
                [[variant]]
                name = "here"
                [[variant]]
                name = "absent"
                command.server = ["no-such-program"]
                """;
        try (Run run = Run.of(
                folder,
                scenario,
                "--rounds=1",
                "--fail-if-slower=5%",
                "--allow-inconclusive",
                "--redis=redis://me:opensesame1@127.0.0.1:1",
                "--set=password=opensesame2",
                "--header=Authorization: Bearer opensesame3")) {
            Child.Result result = run.expectExit(5);

            assertThat(run.variant("here").valid()).isTrue();
            assertThat(run.variant("absent").skipped()).contains("scripts/setup.sh no-such-program");
            assertThat(run.textOf("") + result.out() + result.err())
                    .contains("redis://me:***@127.0.0.1:1")
                    .doesNotContain("opensesame");
        }
    }
}
