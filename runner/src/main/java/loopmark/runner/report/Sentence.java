package loopmark.runner.report;

/**
 * A statement drawn from the results, in plain text.
 *
 * @param tone a verdict, or {@code invalid}, {@code caution}, {@code skipped} or {@code plain}
 */
record Sentence(String tone, String text) {}
