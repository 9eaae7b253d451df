package loopmark.runner.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import loopmark.core.cli.Failure;
import loopmark.core.cli.UsageError;
import org.jspecify.annotations.Nullable;

/** Makes the folder of a run, never over the results of another. */
final class ResultsFolder {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH-mm-ss", Locale.ROOT);

    private ResultsFolder() {}

    static Path create(@Nullable Path given) {
        Path folder = given == null ? byTime() : given;
        if (Files.exists(folder.resolve("results.json"))) {
            throw new UsageError(
                    "--out: " + folder + " holds the results of another run; name a new folder or remove it");
        }
        try {
            Files.createDirectories(folder.resolve("raw"));
            return folder;
        } catch (IOException e) {
            throw new Failure("cannot make the folder " + folder + " (" + e + "); name another with --out", e);
        }
    }

    private static Path byTime() {
        String time = TIME.format(LocalDateTime.now(ZoneId.systemDefault()));
        Path folder = Path.of("results", time);
        for (int n = 2; Files.exists(folder); n++) {
            folder = Path.of("results", time + "-" + n);
        }
        return folder;
    }
}
