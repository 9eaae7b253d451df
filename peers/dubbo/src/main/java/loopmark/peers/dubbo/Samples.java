package loopmark.peers.dubbo;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One method for each kind of result and failure that an agent meets. */
public interface Samples {
    String echo(String text);

    int toInt(String digits);

    long toLong(String digits);

    boolean isEmpty(String text);

    @Nullable
    String nothing(String ignored);

    /** A result that the agents do not support. */
    List<String> lines(String text);

    /** Throws an IllegalStateException with this message. */
    String fail(String message);

    /** Sleeps for a duration such as {@code 200ms}, and returns it. */
    String sleep(String duration);

    /** How often this method has run with {@code key}, this time included. */
    int count(String key);
}
