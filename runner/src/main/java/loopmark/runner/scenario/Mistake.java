package loopmark.runner.scenario;

import loopmark.core.cli.UsageError;

/** Something wrong in a scenario or suite; the message starts with the file and line, or with the flag. */
public final class Mistake extends UsageError {
    public Mistake(String where, String what) {
        super(where + ": " + what);
    }
}
