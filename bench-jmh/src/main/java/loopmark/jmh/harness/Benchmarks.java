package loopmark.jmh.harness;

import java.io.IOException;
import java.util.stream.Stream;
import org.openjdk.jmh.Main;

/** JMH's own command line. Unless it names a profiler, {@code -prof gc} adds the bytes allocated per operation. */
public final class Benchmarks {
    private Benchmarks() {}

    public static void main(String[] args) throws IOException {
        Main.main(withDefaultProfiler(args));
    }

    static String[] withDefaultProfiler(String... args) {
        return Stream.of(args).anyMatch(arg -> arg.matches("--?prof(=.*)?"))
                ? args
                : Stream.concat(Stream.of("-prof", "gc"), Stream.of(args)).toArray(String[]::new);
    }
}
