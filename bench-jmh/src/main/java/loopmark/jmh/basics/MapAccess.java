package loopmark.jmh.basics;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import loopmark.jmh.harness.Defaults;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One uncontended get or put in a map of a thousand devices, and what a stopwatch around it would claim. */
public class MapAccess extends Defaults {
    private static final int KEYS = 1_024;

    private final String[] keys = new String[KEYS];
    private final Map<String, String> plain = new HashMap<>();
    private final Map<String, String> concurrent = new ConcurrentHashMap<>();
    private int next;

    /** The stopwatch's claim for one call is {@code reportedNanos / calls}. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Stopwatch {
        public long reportedNanos;
        public long calls;

        @Setup(Level.Iteration)
        public void reset() {
            reportedNanos = 0;
            calls = 0;
        }
    }

    @Setup
    public void fill() {
        for (int i = 0; i < KEYS; i++) {
            keys[i] = "device-" + i;
            plain.put(keys[i], keys[i]);
            concurrent.put(keys[i], keys[i]);
        }
    }

    @Benchmark
    public @Nullable String hashMapGet() {
        return plain.get(nextKey());
    }

    @Benchmark
    public @Nullable String concurrentGet() {
        return concurrent.get(nextKey());
    }

    @Benchmark
    public @Nullable String hashMapPut() {
        String key = nextKey();
        return plain.put(key, key);
    }

    @Benchmark
    public @Nullable String concurrentPut() {
        String key = nextKey();
        return concurrent.put(key, key);
    }

    @Benchmark
    public @Nullable String hashMapGetByStopwatch(Stopwatch stopwatch) {
        long start = System.nanoTime();
        String value = plain.get(nextKey());
        stopwatch.reportedNanos += System.nanoTime() - start;
        stopwatch.calls++;
        return value;
    }

    private String nextKey() {
        return keys[next++ & (KEYS - 1)];
    }
}
