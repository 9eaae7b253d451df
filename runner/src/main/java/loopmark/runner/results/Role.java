package loopmark.runner.results;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A process's part in a round. */
public enum Role {
    /** Receives the load; a variant's CPU per request is that of its targets. */
    TARGET,
    /** Any other server that the requests pass through. */
    SERVER,
    STORE,
    GENERATOR;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
