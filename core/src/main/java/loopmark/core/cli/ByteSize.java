package loopmark.core.cli;

/** An option's value in bytes, written as {@code 2048} or {@code 10MiB}. */
public record ByteSize(long bytes) {
    public static ByteSize parse(String text) {
        return new ByteSize(Units.parseBytes(text));
    }

    /** The size as a buffer's length; a usage error names {@code option} when it is none. */
    public int asInt(String option) {
        UsageError.requireBetween(option, bytes, 0, Integer.MAX_VALUE);
        return (int) bytes;
    }

    @Override
    public String toString() {
        return Units.formatBytes(bytes);
    }
}
