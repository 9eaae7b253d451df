package loopmark.core.cli;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations and sizes as people write them. Case, and a space before the unit, do not matter. */
public final class Units {
    private static final Pattern QUANTITY = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,19})?)\\s*(\\p{L}*)");
    private static final Map<String, Long> NANOS = Map.of(
            "ns", 1L,
            "us", 1_000L,
            "µs", 1_000L,
            "ms", 1_000_000L,
            "s", 1_000_000_000L,
            "m", 60_000_000_000L,
            "min", 60_000_000_000L,
            "h", 3_600_000_000_000L,
            "d", 86_400_000_000_000L);
    private static final Map<String, Long> BYTES = Map.ofEntries(
            Map.entry("", 1L),
            Map.entry("b", 1L),
            Map.entry("k", 1L << 10),
            Map.entry("kib", 1L << 10),
            Map.entry("m", 1L << 20),
            Map.entry("mib", 1L << 20),
            Map.entry("g", 1L << 30),
            Map.entry("gib", 1L << 30),
            Map.entry("kb", 1_000L),
            Map.entry("mb", 1_000_000L),
            Map.entry("gb", 1_000_000_000L));

    private Units() {}

    /** Reads {@code 20ms}; throws IllegalArgumentException with a message for the user. */
    public static Duration parseDuration(String text) {
        return Duration.ofNanos(parse(text, NANOS, "a duration with a unit, such as 10ns, 20ms or 30s"));
    }

    /** Reads {@code 2048} or {@code 10MiB}; throws IllegalArgumentException with a message for the user. */
    public static long parseBytes(String text) {
        return parse(text, BYTES, "a size, such as 2048 or 10MiB");
    }

    /** The shortest exact form, which {@link #parseDuration} reads back. */
    public static String format(Duration duration) {
        long nanos = duration.toNanos();
        return nanos == 0 ? "0s" : format(nanos, NANOS, List.of("h", "m", "s", "ms", "us", "ns"));
    }

    /** The shortest exact form, which {@link #parseBytes} reads back. */
    public static String formatBytes(long bytes) {
        return bytes == 0 ? "0" : format(bytes, BYTES, List.of("GiB", "MiB", "KiB", ""));
    }

    private static String format(long value, Map<String, Long> factors, List<String> largestFirst) {
        for (String unit : largestFirst) {
            long factor = factors.getOrDefault(unit.toLowerCase(Locale.ROOT), 1L);
            if (value % factor == 0) {
                return value / factor + unit;
            }
        }
        throw new AssertionError("the smallest unit divides everything");
    }

    private static long parse(String text, Map<String, Long> factors, String expected) {
        Matcher quantity = QUANTITY.matcher(text.strip().toLowerCase(Locale.ROOT));
        Long factor = quantity.matches() ? factors.get(quantity.group(2)) : null;
        if (factor == null) {
            throw new IllegalArgumentException("'" + text + "' is not " + expected);
        }
        try {
            return new BigDecimal(quantity.group(1))
                    .multiply(BigDecimal.valueOf(factor))
                    .setScale(0, RoundingMode.HALF_UP)
                    .longValueExact();
        } catch (ArithmeticException overflow) {
            throw new IllegalArgumentException("'" + text + "' is too large", overflow);
        }
    }
}
