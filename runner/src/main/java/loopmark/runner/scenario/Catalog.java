package loopmark.runner.scenario;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import loopmark.input.text.InputException;
import loopmark.input.text.Nearest;
import loopmark.input.toml.Table;
import loopmark.input.toml.TomlFile;

/** The scenarios and suites that come with the project, and the meaning of a name on the command line. */
public final class Catalog {
    /** A scenario to run; {@code reuse} says that it keeps its processes between rounds. */
    public record Entry(Scenario scenario, boolean reuse) {}

    public record Suite(String description, List<Entry> entries) {}

    private final ScenarioReader reader;
    private final Map<String, Path> scenarios;
    private final Map<String, Path> suites;

    public Catalog(ScenarioReader reader) {
        this.reader = reader;
        scenarios = files(reader.root().resolve("scenarios"));
        suites = files(reader.root().resolve("scenarios/suites"));
    }

    public List<Scenario> scenarios() {
        return scenarios.values().stream().map(reader::read).toList();
    }

    public List<String> suiteNames() {
        return List.copyOf(suites.keySet());
    }

    /** What a suite's name, a scenario's name or a file stands for. */
    public Suite resolve(String nameOrFile) {
        Path file = suites.getOrDefault(nameOrFile, scenarios.getOrDefault(nameOrFile, Path.of(nameOrFile)));
        if (!Files.isRegularFile(file)) {
            List<String> names = Stream.concat(scenarios.keySet().stream(), suites.keySet().stream())
                    .toList();
            throw new InputException(nameOrFile, "no such scenario, suite or file" + Nearest.hint(nameOrFile, names));
        }
        Table table = TomlFile.read(file);
        if (suites.containsKey(nameOrFile) || table.has("run") || table.has("others")) {
            return suite(table, file);
        }
        Scenario scenario = reader.read(file);
        return new Suite(scenario.question(), List.of(new Entry(scenario, false)));
    }

    private Suite suite(Table table, Path file) {
        onlyWithTiming(table, "format", "description", "reuse", "others", "run");
        Timing defaults = Timing.read(table);
        boolean reuse = table.bool("reuse").orElse(false);
        Map<String, Entry> entries = new LinkedHashMap<>();
        for (Table run : table.tables("run")) {
            Scenario scenario = scenario(run, file);
            Entry entry = entry(scenario, defaults, run.bool("reuse").orElse(reuse));
            if (entries.putIfAbsent(scenario.name(), entry) != null) {
                throw run.mistake("scenario", "a suite runs each scenario once");
            }
        }
        if (table.bool("others").orElse(!table.has("run"))) {
            scenarios().stream()
                    .filter(Scenario::inAll)
                    .forEach(other -> entries.putIfAbsent(other.name(), entry(other, defaults, reuse)));
        }
        return new Suite(table.required("description"), List.copyOf(entries.values()));
    }

    private static Entry entry(Scenario scenario, Timing defaults, boolean reuse) {
        return new Entry(scenario.timed(scenario.timing().or(defaults)), reuse);
    }

    private Scenario scenario(Table run, Path suite) {
        onlyWithTiming(run, "scenario", "variants", "reuse");
        String name = run.required("scenario");
        Path file = scenarios.getOrDefault(name, suite.resolveSibling(name));
        if (!Files.isRegularFile(file)) {
            throw run.mistake(
                    "scenario", "there is no scenario \"" + name + "\"" + Nearest.hint(name, scenarios.keySet()));
        }
        Scenario scenario = reader.read(file).timed(Timing.read(run));
        return run.choices("variants", scenario.variantNames())
                .filter(names -> !names.isEmpty())
                .map(scenario::select)
                .orElse(scenario);
    }

    private static void onlyWithTiming(Table table, String... keys) {
        table.only(Stream.concat(Stream.of(keys), Timing.KEYS.stream()).toList(), "key");
    }

    private static Map<String, Path> files(Path folder) {
        Map<String, Path> files = new LinkedHashMap<>();
        if (Files.isDirectory(folder)) {
            try (Stream<Path> listed = Files.list(folder)) {
                listed.filter(file -> file.toString().endsWith(".toml"))
                        .sorted(Comparator.comparing(ScenarioReader::nameOf))
                        .forEach(file -> files.put(ScenarioReader.nameOf(file), file));
            } catch (IOException e) {
                throw new InputException(folder.toString(), "cannot be read: " + e);
            }
        }
        return files;
    }
}
