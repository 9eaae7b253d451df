package loopmark.runner.imports;

/** Something that could not be read, and the line that it is on, counted from 1. */
record Mistake(int line, String message) {}
