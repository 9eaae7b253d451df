package loopmark.runner.results;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Nested facts, such as the environment or a server's settings, as a flat list. */
public final class Facts {
    private Facts() {}

    /** Each leaf under its dotted path, such as {@code cpu.cores}. */
    public static Map<String, String> flatten(Map<String, Object> tree) {
        Map<String, String> leaves = new LinkedHashMap<>();
        tree.forEach((name, value) -> add(leaves, name, value));
        return leaves;
    }

    private static void add(Map<String, String> leaves, String path, Object value) {
        if (value instanceof Map<?, ?> branch) {
            branch.forEach((name, child) -> add(leaves, path + "." + name, child));
        } else if (value instanceof List<?> list) {
            leaves.put(path, list.stream().map(String::valueOf).collect(joining(", ")));
        } else {
            leaves.put(path, String.valueOf(value));
        }
    }
}
