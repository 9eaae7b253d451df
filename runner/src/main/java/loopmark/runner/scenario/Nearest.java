package loopmark.runner.scenario;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggests what a mistyped name was meant to be. */
public final class Nearest {
    private Nearest() {}

    /** A clause such as {@code ; did you mean "rounds"?}, or nothing if there is no valid name at all. */
    public static String hint(String typed, Collection<String> valid) {
        LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
        String lower = typed.toLowerCase(Locale.ROOT);
        return valid.stream()
                .sorted()
                .min(Comparator.comparingInt(name -> distance.apply(lower, name.toLowerCase(Locale.ROOT))))
                .map(name -> "; did you mean \"" + name + "\"?")
                .orElse("");
    }
}
