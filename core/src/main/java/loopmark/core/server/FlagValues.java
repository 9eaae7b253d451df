package loopmark.core.server;

import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import loopmark.core.cli.Labels;
import loopmark.core.cli.Secrets;
import loopmark.core.cli.Units;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Reads the ready line's settings off the parsed flags, so that a new flag cannot be forgotten there. */
final class FlagValues {
    private static final Pattern WORD_START = Pattern.compile("-(\\w)");

    private FlagValues() {}

    /** {@code --log-file} becomes {@code logFile}. A flag without a value is left out. */
    static Map<String, Object> of(CommandSpec command) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (OptionSpec option : command.options()) {
            Object value = option.getValue();
            if (value != null && !option.usageHelp() && !option.versionHelp()) {
                String key = WORD_START
                        .matcher(option.longestName().substring(2))
                        .replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT));
                values.put(key, plain(value));
            }
        }
        return values;
    }

    static Object plain(Object value) {
        if (value instanceof Number || value instanceof Boolean) {
            return value;
        }
        if (value instanceof Enum<?> constant) {
            return Labels.of(constant);
        }
        if (value instanceof Duration duration) {
            return Units.format(duration);
        }
        if (value instanceof Collection<?> values) {
            return values.stream().map(FlagValues::plain).toList();
        }
        return Secrets.redact(value.toString());
    }
}
