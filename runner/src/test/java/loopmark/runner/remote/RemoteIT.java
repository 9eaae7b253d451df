package loopmark.runner.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import loopmark.testkit.Child;
import loopmark.testkit.Programs;
import loopmark.testkit.SshTestNetwork;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The runner with real ssh, sshd and wrk between network namespaces. */
@EnabledOnOs(OS.LINUX)
class RemoteIT {
    private static final Duration RUN = Duration.ofMinutes(3);
    private static SshTestNetwork lab;

    @TempDir
    Path folder;

    @BeforeAll
    static void buildLab(@TempDir Path labFolder) throws IOException {
        Programs.require("wrk");
        lab = SshTestNetwork.in(labFolder);
        for (String name : List.of("server", "load-1", "load-2", "doomed")) {
            lab.add(name);
        }
    }

    @AfterAll
    static void removeLab() {
        if (lab != null) {
            lab.close();
        }
    }

    @Test
    void twoLoadHostsAddUpToWhatTheServerCounted() throws IOException {
        try (Child runner =
                start("--driver wrk --duration 2s --server-host server --load-host load-1 --load-host load-2")) {
            JsonNode round = cleanRound(runner);

            // wrk does not count what is in flight when it stops.
            long counted = round.get("requests").asLong();
            assertThat(counted).isEqualTo(requestsOf("host-1") + requestsOf("host-2"));
            assertThat(round.get("serverRequests").asLong()).isBetween(counted, counted + 16);
            assertThat(round.get("processes").properties())
                    .extracting(process -> process.getKey())
                    .containsExactlyInAnyOrder("server", "driver-1", "driver-2");
            assertThat(variant().at("/setup/commands").toString()).contains("--host 198.18.1.2", "-c4");
            assertThat(results().at("/environment/hosts/load-2/tools").has("wrk"))
                    .isTrue();
            List.of("server", "load-1", "load-2").forEach(lab::awaitClean);
        }
    }

    @Test
    void twoLoadHostsShareAMixItsFeedAndItsStages() throws IOException {
        Files.writeString(folder.resolve("ids.csv"), "id\n1\n2\n3\n");
        String mix = """
            load.feed = "ids.csv"
            load.stages = ["1s:200", "1s:400"]
            load.request = [
              { name = "hello", path = "/rest/hello?{{id}}" },
              { name = "missing", path = "/missing/{{seq}}", expect-status = 404 },
            ]
            """;
        try (Child runner = start("--server-host server --load-host load-1 --load-host load-2", mix)) {
            JsonNode round = cleanRound(runner);

            assertThat(round.get("requests").asLong()).isEqualTo(600);
            assertThat(round.get("stages")).hasSize(2);
            assertThat(variant().get("routes"))
                    .extracting(route -> route.get("name").asText())
                    .containsExactlyInAnyOrder("hello", "missing");
        }
    }

    @Test
    void aCutLinkInvalidatesTheRoundAndTheLostHostStopsItsLoad() throws IOException {
        try (Child runner = start("--driver wrk --duration 10m --load-host doomed --host-timeout 15s")) {
            await().atMost(RUN).until(() -> !runner.process().isAlive() || log("round-1") != null);
            await().atMost(Child.TIMEOUT)
                    .untilAsserted(() -> assertThat(lab.programsOn("doomed"))
                            .as(runner.err())
                            .contains("wrk"));

            lab.cut("doomed");

            assertThat(runner.awaitExit(RUN).exit()).isEqualTo(1);
            assertThat(variant().at("/valid").asBoolean(true)).isFalse();
            assertThat(variant().at("/explanations").toString()).contains("host-lost", "doomed");
            lab.awaitClean("doomed");
        }
    }

    @Test
    void variantsTakeTurnsOverSsh() throws IOException {
        try (Child runner = start(
                "--duration 1500ms --turn 50ms --server-host server --load-host load-1",
                "[[variant]]\nname = 'twin'\nlink = 'network'")) {
            assertThat(cleanRound(runner).get("turnSeconds").asDouble()).isEqualTo(0.05);
            List.of("server", "load-1").forEach(lab::awaitClean);
        }
    }

    @Test
    void aKilledRunnerLeavesNothingBehind() throws IOException {
        try (Child runner = start("--duration 10m --server-host server")) {
            // The agent, and the server that it started.
            await().atMost(RUN)
                    .untilAsserted(() -> assertThat(lab.programsOn("server"))
                            .filteredOn("java"::equals)
                            .hasSize(2));

            runner.signal("KILL");

            lab.awaitClean("server");
        }
    }

    @Test
    void withoutHostsALinkIsAVethPair() throws IOException {
        try (Child runner = start("--duration 2s")) {
            cleanRound(runner);

            assertThat(variant().at("/setup/commands").toString()).contains("http://192.0.2.1:");
        }
    }

    @Test
    void aRefusedLoginIsOneLineThatNamesTheHost() throws IOException {
        try (Child runner = start("--server-host nobody-by-this-name@server")) {
            Child.Result result = runner.awaitExit(RUN);

            assertThat(result.exit()).isEqualTo(1);
            assertThat(result.err().lines().filter(line -> !line.startsWith("Picked up")))
                    .singleElement()
                    .asString()
                    .contains("host nobody-by-this-name@server", "Permission denied");
        }
    }

    private Child start(String flags) throws IOException {
        return start(flags, "");
    }

    private Child start(String flags, String moreVariants) throws IOException {
        Path scenario = Files.writeString(folder.resolve("link.toml"), """
                format = 1
                question = "Does the load cross the link?"
                rounds = 1
                warmup = "1ms"

                [[process]]
                name = "server"
                program = "server-http"
                jvm = ["-XX:TieredStopAtLevel=1"]

                [load]
                connections = 8
                timeout = "60s"

                [[variant]]
                name = "only"
                link = "network"
                """ + moreVariants);
        List<String> command = Programs.jar(
                "runner/target/loopmark.jar", "run", scenario.toString(), "--out", folder + "/out", "--ssh-config");
        command.add(lab.sshConfig().toString());
        command.addAll(List.of("--host-java", Programs.java(), "--host-timeout", "90s"));
        command.addAll(List.of(flags.split(" ")));
        return Child.start(lab.inRouter(command));
    }

    private JsonNode cleanRound(Child runner) throws IOException {
        Child.Result result = runner.awaitExit(RUN);
        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        JsonNode round = variant().at("/rounds/0");
        for (String metric : List.of("cpuMicrosPerRequest", "networkBytesPerSecond", "networkPacketsPerSecond")) {
            assertThat(round.get("metrics").path(metric).asDouble()).as(metric).isPositive();
        }
        return round;
    }

    private long requestsOf(String host) throws IOException {
        String report = Files.readAllLines(log("round-1-" + host)).stream()
                .filter(line -> line.startsWith("{\"wrk\""))
                .findFirst()
                .orElseThrow();
        return Message.JSON.readTree(report).at("/wrk/requests").asLong();
    }

    private Path log(String label) throws IOException {
        Path raw = folder.resolve("out/raw/link/only");
        if (Files.notExists(raw)) {
            return null;
        }
        try (Stream<Path> files = Files.list(raw)) {
            return files.filter(file -> file.getFileName().toString().matches(".*" + label + ".*\\.log"))
                    .findFirst()
                    .orElse(null);
        }
    }

    private JsonNode variant() throws IOException {
        return results().at("/scenarios/0/variants/0");
    }

    private JsonNode results() throws IOException {
        return Message.JSON.readTree(folder.resolve("out/results.json").toFile());
    }
}
