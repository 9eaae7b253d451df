package loopmark.activation.redis;

import io.lettuce.core.RedisURI;
import loopmark.core.cli.Secrets;
import loopmark.core.cli.UsageError;

/** Where the sessions are kept. A session's key is {@code prefix} and the device's serial number. */
public record RedisConfig(String uri, String prefix) {
    public RedisConfig {
        try {
            RedisURI.create(uri);
        } catch (IllegalArgumentException | IllegalStateException e) {
            // Lettuce's message quotes the URI, password and all.
            throw new UsageError("--redis must be a URI such as redis://user:password@host:6379 (rediss:// for TLS),"
                    + " with special characters in the password percent-encoded");
        }
    }

    /** The URI without its password. */
    @Override
    public String toString() {
        return Secrets.redact(uri);
    }
}
