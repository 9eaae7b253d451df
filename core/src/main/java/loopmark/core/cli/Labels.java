package loopmark.core.cli;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** How enum constants are spelt for users: {@code THREAD_POOL} is {@code thread-pool}, unless toString says otherwise. */
public final class Labels {
    private Labels() {}

    public static String of(Enum<?> constant) {
        return constant.toString().equals(constant.name()) ? normalise(constant.name()) : constant.toString();
    }

    /** Throws IllegalArgumentException that lists the choices. */
    public static <E> E parse(Class<E> enumType, String text) {
        E[] constants = enumType.getEnumConstants();
        for (E constant : constants) {
            if (normalise(of((Enum<?>) constant)).equals(normalise(text))) {
                return constant;
            }
        }
        String choices =
                Arrays.stream(constants).map(each -> of((Enum<?>) each)).collect(Collectors.joining(", "));
        throw new IllegalArgumentException("'" + text + "' is not one of " + choices);
    }

    private static String normalise(String text) {
        return text.toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
