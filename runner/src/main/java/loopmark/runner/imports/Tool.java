package loopmark.runner.imports;

import java.util.Locale;

/** The programs whose output can be read. wrk2 prints what wrk does, and more. */
enum Tool {
    WRK,
    AB,
    H2LOAD;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
