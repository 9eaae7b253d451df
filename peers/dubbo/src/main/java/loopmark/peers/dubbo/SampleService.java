package loopmark.peers.dubbo;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import loopmark.core.cli.Units;
import org.jspecify.annotations.Nullable;

/** What {@code --samples} exports. */
final class SampleService implements Samples {
    private static final int MAX_KEYS = 10_000;

    private final Map<String, Integer> counts = new ConcurrentHashMap<>();

    @Override
    public String echo(String text) {
        return text;
    }

    @Override
    public int toInt(String digits) {
        return Integer.parseInt(digits);
    }

    @Override
    public long toLong(String digits) {
        return Long.parseLong(digits);
    }

    @Override
    public boolean isEmpty(String text) {
        return text.isEmpty();
    }

    @Override
    public @Nullable String nothing(String ignored) {
        return null;
    }

    @Override
    public List<String> lines(String text) {
        return new ArrayList<>(text.lines().toList());
    }

    @Override
    public String fail(String message) {
        throw new IllegalStateException(message);
    }

    @Override
    public String sleep(String duration) {
        HelloService.sleep(Units.parseDuration(duration));
        return duration;
    }

    @Override
    public int count(String key) {
        if (counts.size() >= MAX_KEYS && !counts.containsKey(key)) {
            throw new IllegalStateException("already counting " + MAX_KEYS + " keys");
        }
        return counts.merge(key, 1, Integer::sum);
    }
}
