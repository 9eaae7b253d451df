package loopmark.runner.scenario;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggests what a mistyped name was meant to be. */
public final class Nearest {
    private static final int MOST_LISTED = 12;

    private Nearest() {}

    /** A clause such as {@code ; did you mean "rounds"?}. If no name is close and there are few, it lists them. */
    public static String hint(String typed, Collection<String> valid) {
        List<String> names = valid.stream().distinct().sorted().toList();
        if (names.isEmpty()) {
            return "";
        }
        String nearest = Collections.min(names, Comparator.comparingInt(name -> distance(typed, name)));
        boolean close = distance(typed, nearest) <= Math.max(2, typed.length() / 3);
        return close || names.size() > MOST_LISTED
                ? "; did you mean \"" + nearest + "\"?"
                : "; there are: " + String.join(", ", names);
    }

    private static int distance(String one, String other) {
        return LevenshteinDistance.getDefaultInstance()
                .apply(one.toLowerCase(Locale.ROOT), other.toLowerCase(Locale.ROOT));
    }
}
