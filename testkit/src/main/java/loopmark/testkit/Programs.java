package loopmark.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Finds the real programs and the project's own jars that tests start. */
public final class Programs {
    private Programs() {}

    /** The root of the checkout. */
    public static Path root() {
        return Path.of(System.getProperty("loopmark.root", ".."))
                .toAbsolutePath()
                .normalize();
    }

    /** The path of a program. Without it the test is skipped by name, or fails when CI=true. */
    public static String require(String name) {
        return find(name).orElseThrow(() -> missing(name + " is not installed; scripts/setup.sh installs it"));
    }

    public static Optional<String> find(String name) {
        Stream<String> path = Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator));
        return Stream.concat(path, Stream.of(root().resolve(".tools/bin").toString(), "/usr/sbin", "/sbin"))
                .map(folder -> Path.of(folder, name))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .map(Path::toString)
                .findFirst();
    }

    /** The command that starts a jar, given by its path from the root, with flags that make a JVM start fast. */
    public static List<String> jar(String jar, String... arguments) {
        Path file = root().resolve(jar);
        if (!Files.isRegularFile(file)) {
            throw missing(jar + " is not built; mvn package builds it");
        }
        List<String> command = new ArrayList<>(
                List.of(java(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", file.toString()));
        command.addAll(List.of(arguments));
        return command;
    }

    /** The launcher of the JDK that runs the tests. */
    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    private static RuntimeException missing(String message) {
        if ("true".equals(System.getenv("CI"))) {
            throw new AssertionError(message);
        }
        return new TestAbortedException(message);
    }
}
