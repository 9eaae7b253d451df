package loopmark.activation.service;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import loopmark.activation.mongo.MongoConfig;
import loopmark.activation.redis.RedisConfig;
import loopmark.core.cli.Labels;
import loopmark.core.cli.UsageError;
import org.jspecify.annotations.Nullable;

/** Activation's settings. A store that is null is held in memory. */
public record ActivationConfig(
        @Nullable MongoConfig mongo,
        @Nullable RedisConfig redis,
        StoreCalls calls,
        StoreLoops loops,
        Duration timeout,
        int maxInFlight,
        Duration sessionTtl,
        int memoryDevices) {
    /** What stands for a store's URI when it is held in memory. */
    static final String MEMORY = "memory";

    public ActivationConfig {
        requireAMillisecond("--store-timeout", timeout);
        requireAMillisecond("--session-ttl", sessionTtl);
        UsageError.requireBetween("--store-max-in-flight", maxInFlight, 1, 1_000_000);
        UsageError.requireAtLeast("--memory-devices", memoryDevices, 1);
        if (calls == StoreCalls.BLOCKING) {
            // A loop that waits for a store cannot also read the store's reply.
            loops = StoreLoops.OWN;
        }
    }

    /** The defaults, whatever the environment says. */
    public static ActivationConfig inMemory() {
        return new ActivationOptions().toConfig(Map.of());
    }

    /** The settings that may differ from their flags, for the ready line. They hold no password. */
    public Map<String, Object> settings() {
        Map<String, Object> settings = new LinkedHashMap<>();
        settings.put("redis", redis == null ? MEMORY : redis.toString());
        settings.put("mongo", mongo == null ? MEMORY : mongo.toString());
        settings.put("storeLoops", Labels.of(loops));
        if (mongo != null) {
            settings.put("mongoDatabase", mongo.database());
            settings.put(
                    "mongoJournal", Boolean.TRUE.equals(mongo.writeConcern().getJournal()));
        }
        return settings;
    }

    private static void requireAMillisecond(String option, Duration value) {
        if (value.toMillis() < 1) {
            throw new UsageError(option + " must be 1ms or more");
        }
    }
}
