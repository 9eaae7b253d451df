package loopmark.core.cli;

import java.util.regex.Pattern;

/** Keeps the passwords of URIs out of logs, ready lines and results. */
public final class Secrets {
    // Up to the last @, because people leave @ and / in passwords unescaped.
    private static final Pattern USER_INFO = Pattern.compile("(://)(?:([^\\s:/@]*:)\\S*|[^\\s/@]+)@");
    private static final Pattern QUERY = Pattern.compile("(?i)([?&;][\\w.]*(?:password|secret|token)=)[^&;\\s]*");

    private Secrets() {}

    /** Replaces the password of each URI in {@code text} by three stars. A lone user name may be one, so it goes too. */
    public static String redact(String text) {
        return QUERY.matcher(USER_INFO.matcher(text).replaceAll("$1$2***@")).replaceAll("$1***");
    }
}
