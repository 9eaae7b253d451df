package loopmark.runner.scenario;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the script that a load names. */
public final class WrkScripts {
    private WrkScripts() {}

    public static Optional<Path> find(String script, Path scenarioFolder, Path root) {
        return Stream.of(scenarioFolder, root.resolve("scripts/wrk"), root)
                .map(folder -> folder.resolve(script))
                .filter(Files::isRegularFile)
                .findFirst();
    }
}
