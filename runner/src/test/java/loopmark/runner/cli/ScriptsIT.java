package loopmark.runner.cli;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import loopmark.testkit.Child;
import loopmark.testkit.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScriptsIT {
    @TempDir
    Path folder;

    @Test
    void theLauncherBuildsOnlyWhatIsStaleThroughALinkAndSpaces() throws IOException {
        Path root = Files.createDirectories(folder.resolve("my clone/scripts"))
                .getParent()
                .toRealPath();
        Files.copy(Programs.root().resolve("scripts/loopmark"), root.resolve("scripts/loopmark"), COPY_ATTRIBUTES);
        Files.writeString(root.resolve("pom.xml"), "");
        Path source = Files.writeString(
                Files.createDirectories(root.resolve("core/src/main")).resolve("A.java"), "");
        Path bin = Files.createDirectories(folder.resolve("bin"));
        script(bin.resolve("mvn"), "echo \"mvn $*\"; : >runner/target/loopmark.jar");
        script(bin.resolve("java"), "printf '[%s]' \"$@\"");
        Path link = Files.createSymbolicLink(bin.resolve("lm"), Path.of("../my clone/scripts/loopmark"));
        List<String> command = List.of(link.toString(), "run", "a b");
        Map<String, String> environment = Map.of(
                "PATH", bin + ":" + System.getenv("PATH"), "JAVA_HOME", folder.toString(), "LOOPMARK_NO_BUILD", "");

        Child.Result first = run(command, environment);
        assertThat(first.err()).contains("mvn", "-Dquick", "-Dmaven.test.skip=true");
        assertThat(first.out()).endsWith("[" + root + "/runner/target/loopmark.jar][run][a b]");
        assertThat(run(command, environment).err()).isEmpty();

        Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(3600)));
        assertThat(run(command, environment).err()).contains("mvn");
    }

    @Test
    void wrkShAppendsARowForEachRunAndMarksErrors() throws IOException {
        Programs.require("wrk");
        Path csv = folder.resolve("my results/runs.csv");
        String wrkSh = Programs.root().resolve("scripts/wrk.sh").toString();
        String pipeline = Programs.root().resolve("scripts/wrk/pipeline.lua").toString();
        try (PlantedServer server = new PlantedServer(0)) {
            for (List<String> command : List.of(
                    List.of(wrkSh, server.url("/?token=opensesame"), "-t1", "-c1", "-d2s", "--timeout", "60s"),
                    List.of(wrkSh, server.url("/always-500"), "-t1", "-c1", "-d1s", "-s", pipeline, "--", "2"))) {
                assertThat(run(command, Map.of("WRK_CSV", csv.toString())).out())
                        .contains("Requests/sec:");
            }
        }

        List<String> rows = Files.readAllLines(csv);
        assertThat(rows).hasSize(3).first().asString().startsWith("time,command,seconds,requests,rps,p50Micros");
        assertThat(rows.get(1)).contains("token=*** -t1 -c1 -d2s").endsWith(",0,0,0,0,0,true");
        assertThat(rows.get(2)).endsWith(",false");
        assertThat(folder.resolve("my results/runs.log"))
                .content()
                .contains("Latency Distribution")
                .doesNotContain("opensesame");
    }

    private static void script(Path file, String body) throws IOException {
        Files.writeString(file, "#!/bin/sh\n" + body + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }

    private static Child.Result run(List<String> command, Map<String, String> environment) {
        try (Child child = Child.start(command, environment)) {
            Child.Result result = child.awaitExit();
            assertThat(result.exit()).as(result.err()).isZero();
            return result;
        }
    }
}
