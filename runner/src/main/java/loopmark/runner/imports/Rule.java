package loopmark.runner.imports;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of a tool's output.
 *
 * @param label how the line starts; a line that starts so and does not match {@code whole} is damaged
 * @param fields what the groups of {@code whole} hold, in order
 */
record Rule(Tool tool, Kind kind, Pattern label, Pattern whole, List<Field> fields) {
    /** What a line means for the run that it is in. */
    enum Kind {
        START,
        FIGURES,
        PERCENTILES_FOLLOW,
        OTHER_PERCENTILES_FOLLOW,
        PERCENTILE,
        ABORT
    }

    // A comma is taken for a thousands separator only where it cannot be a decimal one.
    private static final String END = "(?![.,]?\\d)";
    private static final String COUNT = "(?:\\d{1,3}(?:,\\d{3}){1,4}|\\d{1,15})" + END;
    private static final String NUMBER = "(?:\\d{1,3}(?:,\\d{3}){1,4}\\.\\d{1,9}|\\d{1,15}(?:\\.\\d{1,9})?)" + END;
    private static final String TIME = "(?:-?nan|" + NUMBER + ") ?\\[?(?:seconds|[nuµμm]?s|m|h)\\b";
    private static final Pattern QUANTITY = Pattern.compile("([\\d.]+) ?\\[?(\\D*)");
    private static final Map<String, Double> MICROS = Map.of(
            "", 1.0, "ns", 1e-3, "us", 1.0, "µs", 1.0, "μs", 1.0, "ms", 1e3, "s", 1e6, "seconds", 1e6, "m", 6e7, "h",
            3.6e9);

    /** In the patterns, COUNT, NUMBER and TIME stand for such a value, and a space is optional after a colon. */
    static Rule of(Tool tool, Kind kind, String label, String rest, Field... fields) {
        return new Rule(tool, kind, compile(label), compile(label + rest), List.of(fields));
    }

    /** The value of a matched field, which is NaN where wrk prints {@code -nan}. */
    double value(Matcher matched, int field) {
        Matcher quantity =
                QUANTITY.matcher(matched.group(field + 1).replace(",", "").toLowerCase(Locale.ROOT));
        return quantity.matches()
                ? Double.parseDouble(quantity.group(1)) * MICROS.getOrDefault(quantity.group(2), Double.NaN)
                : Double.NaN;
    }

    private static Pattern compile(String pattern) {
        return Pattern.compile(
                pattern.replace(": ", " ?: ?")
                        .replace(", ", ", ?")
                        .replace("COUNT", COUNT)
                        .replace("NUMBER", NUMBER)
                        .replace("TIME", TIME),
                Pattern.CASE_INSENSITIVE);
    }
}
