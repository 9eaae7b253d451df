package loopmark.runner.imports;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** What one run of a tool printed, gathered line by line. */
final class ToolRun {
    private static final double RATES_AGREE_WITHIN = 0.1;
    private static final double SHORTEST_PRECISE_MICROS = 1e5;

    final Tool tool;
    final int line;
    final @Nullable String command;

    private final Set<Rule> seen = new HashSet<>();
    private final Map<Field, Double> figures = new EnumMap<>(Field.class);
    private final Map<Double, Double> percentiles = new HashMap<>();
    private final List<Mistake> damaged = new ArrayList<>();
    private @Nullable String abort;
    private boolean inPercentiles;

    ToolRun(Tool tool, int line, @Nullable String command) {
        this.tool = tool;
        this.line = line;
        this.command = command;
    }

    /** Whether the rule's line can be part of this run. A line that comes a second time begins another. */
    boolean continuesWith(Rule rule) {
        return rule.tool() == tool
                && abort == null
                && switch (rule.kind()) {
                    case START -> false;
                    case PERCENTILE -> inPercentiles;
                    case ABORT -> !has(Field.RPS);
                    // wrk ends with its rate, so any of its lines after that belongs to a run whose head was cut off.
                    default -> !seen.contains(rule) && !(tool == Tool.WRK && has(Field.RPS) && !isErrorLine(rule));
                };
    }

    void take(Rule rule, Matcher matched, String text) {
        seen.add(rule);
        switch (rule.kind()) {
            case PERCENTILE -> percentiles.putIfAbsent(rule.value(matched, 0), rule.value(matched, 1));
            case ABORT -> abort = text;
            default -> {
                inPercentiles = rule.kind() == Rule.Kind.PERCENTILES_FOLLOW;
                for (int field = 0; field < rule.fields().size(); field++) {
                    figures.put(rule.fields().get(field), rule.value(matched, field));
                }
            }
        }
    }

    void damaged(Rule rule, Mistake mistake) {
        seen.add(rule);
        damaged.add(mistake);
    }

    void endPercentiles() {
        inPercentiles = false;
    }

    boolean has(Field field) {
        return figures.containsKey(field);
    }

    /** A figure, or 0 if it was not printed: the tools leave out error lines when there were none. */
    double get(Field field) {
        return figures.getOrDefault(field, 0.0);
    }

    /** Microseconds, or NaN if it was not printed. */
    double percentile(double which) {
        return percentiles.getOrDefault(which, Double.NaN) * (tool == Tool.AB ? 1e3 : 1);
    }

    /** The line with which the tool gave up, if it did. */
    @Nullable
    String abort() {
        return abort;
    }

    List<Mistake> mistakes() {
        if (abort != null || !damaged.isEmpty()) {
            return damaged;
        }
        if (!has(Field.RPS)) {
            return List.of(new Mistake(line, "the " + tool + " run that starts here is cut off before its rate"));
        }
        if (tool == Tool.H2LOAD && !has(Field.FAILED)) {
            return List.of(new Mistake(line, "the h2load run that starts here is cut off before its `requests:` line"));
        }
        return ratesDisagree()
                ? List.of(new Mistake(line, "the rate of the run that starts here does not fit its count and time"))
                : List.of();
    }

    /** Catches a figure that was cut short or mistyped. h2load's time includes a warm-up that its count leaves out. */
    private boolean ratesDisagree() {
        if (tool == Tool.H2LOAD || !has(Field.REQUESTS) || get(Field.ELAPSED) < SHORTEST_PRECISE_MICROS) {
            return false;
        }
        double counted = get(Field.REQUESTS) * 1e6 / get(Field.ELAPSED);
        return Math.abs(counted - get(Field.RPS)) > RATES_AGREE_WITHIN * counted + 0.01;
    }

    private static boolean isErrorLine(Rule rule) {
        return rule.fields().contains(Field.BAD_STATUS) || rule.fields().contains(Field.TIMEOUTS);
    }
}
