package loopmark.runner.scenario;

import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces variables in text. */
public final class Variables {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{([^}]*)}");
    private static final int MAX_DEPTH = 8;

    /** Gives a variable's value, which may itself refer to variables. */
    public interface Source extends Function<String, Optional<String>> {
        /** Stands in for ports, hosts and folders until the processes exist. */
        Source PLACEHOLDERS = name -> Optional.of("1");

        default Source or(Source other) {
            return name -> apply(name).or(() -> other.apply(name));
        }
    }

    private Variables() {}

    /** Protects text from replacement, so that a path or a user's value stays as it is. */
    public static String literal(String text) {
        return text.replace("${", "$${");
    }

    /** Replaces every variable; an unknown one is an {@link IllegalArgumentException}. */
    public static String expand(String text, Source source) {
        return expand(text, source, 0);
    }

    private static String expand(String text, Source source, int depth) {
        return REFERENCE.matcher(text).replaceAll(match -> {
            String name = match.group(1);
            if (name == null) {
                return Matcher.quoteReplacement("${");
            }
            if (depth == MAX_DEPTH) {
                throw new IllegalArgumentException("${" + name + "} refers to itself");
            }
            String value = source.apply(name)
                    .orElseThrow(() -> new IllegalArgumentException("${" + name + "} has no value here"));
            return Matcher.quoteReplacement(expand(value, source, depth + 1));
        });
    }
}
