package loopmark.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import loopmark.testkit.Child;
import loopmark.testkit.Programs;
import loopmark.testkit.SshTestNetwork;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the shell blocks of each guide as they are printed, with only the rounds made shorter. */
class GuidesIT {
    private static final Pattern SHELL_BLOCK = Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL);
    private static final String ONE_ROUND = "--rounds 1 --duration 500ms --timeout 60s";

    @TempDir
    Path folder;

    @Test
    void theGateStopsTheSlowerBuild() throws IOException {
        Programs.require("python3");
        Programs.require("git");

        Child.Result result = follow("gate.md", "--duration 400ms --connections 4 --timeout 60s");

        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        assertThat(result.out())
                .containsSubsequence(
                        "Gate slower", "exit 3", "The first slower commit is", "Hash the greeting", "exit 3");
    }

    @Test
    void theProxyIsChargedToTheVariantThatHasIt() throws IOException {
        Programs.require("nginx");

        Child.Result result = follow("proxy.md", "--duration 2s --timeout 60s --rounds 1");

        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        JsonNode variants = variants("proxy");
        assertThat(variants.at("/0/processes").has("proxy")).isFalse();
        assertThat(variants.at("/1/processes/proxy/cpuMicrosPerRequest/value").asDouble())
                .isPositive();
    }

    @Test
    void theAccessLogBecomesTheLoadOfBothRuns() throws IOException {
        Files.writeString(
                folder.resolve("access.log"),
                "127.0.0.1 - - [01/Jan/2026:00:00:00 +0000] \"GET /items/7 HTTP/1.1\" 200 9\n");
        String jar = "server-http/target/server-http.jar";
        try (Child before = Child.start(Programs.jar(jar, "--port", "0"));
                Child after = Child.start(Programs.jar(jar, "--port", "0"))) {
            // The verdicts, and so the exit codes, depend on the host's speed.
            String setUp = "set +e; gzip access.log\n" + variables("OLD", before) + variables("NEW", after);

            Child.Result result = follow("access-log.md", "--duration 400ms --timeout 60s --max-time 15s", setUp);

            assertThat(folder.resolve("shop.toml")).content().contains("/items/7");
            assertThat(result.out()).as(result.err()).containsSubsequence("Saved in", "old", "new", "Saved in");
        }
    }

    @Test
    void theProfileNamesTheFunctionsThatGained() throws IOException {
        Programs.require("python3");
        Programs.require("git");
        Programs.require("perf");
        String slowerProject = shellBlocks("gate.md").get(0) + "sed -i.old 's/^HASHES = 1$/HASHES = 5000/' server.py\n";

        Child.Result result = follow("profile.md", "--duration 1s --connections 4 --timeout 60s", slowerProject);

        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        assumeFalse(result.err().contains("cannot be profiled"), "perf events are not allowed here");
        assertThat(result.out()).containsSubsequence("The functions that gained most in head:", "Gain/req", "+");
    }

    @Test
    void theInstalledArchiveRunsTheDefaultSuite() throws IOException {
        Files.createSymbolicLink(folder.resolve("dist"), Programs.root().resolve("dist"));
        // The build that runs this test has made the archive, and cannot be started from within itself.
        String setUp = """
                mvn() { :; }
                HOME=$PWD
                loopmark() { [ "$1" = completion ] || set -- "$@" SHORTER; ~/bin/loopmark "$@"; }
                trap 'complete -p loopmark' EXIT
                """.replace("SHORTER", "--warmup 1ms " + ONE_ROUND);

        Child.Result result = follow("install.md", "", setUp);

        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        assertThat(result.out()).contains("-F _complete_loopmark");
        assertThat(results().get(0).at("/scenarios/0/variants/0/setup/commands").toString())
                .contains("/opt/loopmark-");
    }

    @Test
    void theLoadCrossesRealHostsAndThenAVethPair(@TempDir Path keys) throws IOException {
        try (SshTestNetwork network = SshTestNetwork.in(keys)) {
            for (String host : List.of("bench1", "bench2", "bench3")) {
                network.add(host);
            }
            // Making the network took root, so sudo has nothing to add.
            String setUp = "sudo() { \"$@\"; }\n";
            String shorter = ONE_ROUND + " --ssh-config " + network.sshConfig() + " --host-java " + Programs.java();

            Child.Result result = run(network.inRouter(shell("hosts.md", shorter, setUp)));

            assertThat(result.exit()).as(result.out() + result.err()).isZero();
            assertThat(results())
                    .hasSize(2)
                    .satisfiesOnlyOnce(
                            run -> assertThat(run.at("/environment/hosts").fieldNames())
                                    .toIterable()
                                    .contains("bench1", "bench2", "bench3"))
                    .satisfiesOnlyOnce(run -> assertThat(run.toString()).contains("http://192.0.2.1:"));
        }
    }

    private static String variables(String name, Child server) {
        int port = server.awaitReady().get("port").asInt();
        return name + "=http://127.0.0.1:" + port + " " + name + "_PID="
                + server.process().pid() + "\n";
    }

    private Child.Result follow(String guide, String shorter) throws IOException {
        return follow(guide, shorter, "");
    }

    private Child.Result follow(String guide, String shorter, String setUp) throws IOException {
        return run(shell(guide, shorter, setUp));
    }

    /** The command that runs the guide, with a launcher in the test's folder that adds the flags. */
    private List<String> shell(String guide, String shorter, String setUp) throws IOException {
        Files.createSymbolicLink(folder.resolve("docs"), Programs.root().resolve("docs"));
        Path launcher = Files.writeString(
                Files.createDirectory(folder.resolve("scripts")).resolve("loopmark"),
                "#!/bin/sh\n[ \"$1\" = init ] || [ \"$1\" = traffic ] || set -- \"$@\" --warmup 1ms " + shorter
                        + "\nexec \"$LOOPMARK/scripts/loopmark\" \"$@\"\n");
        assertThat(launcher.toFile().setExecutable(true)).isTrue();
        return List.of(Programs.require("bash"), "-ec", setUp + String.join("", shellBlocks(guide)));
    }

    private static List<String> shellBlocks(String guide) throws IOException {
        return SHELL_BLOCK
                .matcher(Files.readString(Programs.root().resolve("docs/guides/" + guide)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private Child.Result run(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("LOOPMARK", Programs.root().toString());
        builder.environment().merge("PATH", folder.resolve("scripts") + ":", (path, first) -> first + path);
        for (String who : List.of("GIT_AUTHOR", "GIT_COMMITTER")) {
            builder.environment().putAll(Map.of(who + "_NAME", "Test", who + "_EMAIL", "test@example.com"));
        }
        builder.environment().put("LOOPMARK_NO_BUILD", "true");
        try (Child shell = Child.start(builder)) {
            return shell.awaitExit(Duration.ofMinutes(8));
        }
    }

    private List<JsonNode> results() throws IOException {
        List<JsonNode> runs = new ArrayList<>();
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(folder.resolve("results"), Files::isDirectory)) {
            for (Path run : folders) {
                runs.add(resultsIn(run));
            }
        }
        return runs;
    }

    private JsonNode variants(String run) throws IOException {
        return resultsIn(folder.resolve("results/" + run)).at("/scenarios/0/variants");
    }

    private static JsonNode resultsIn(Path run) throws IOException {
        return new ObjectMapper().readTree(run.resolve("results.json").toFile());
    }
}
