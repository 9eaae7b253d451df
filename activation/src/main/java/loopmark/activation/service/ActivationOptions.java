package loopmark.activation.service;

import java.time.Duration;
import java.util.Map;
import loopmark.activation.mongo.MongoConfig;
import loopmark.activation.redis.RedisConfig;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Activation's flags, as a picocli mixin. */
public final class ActivationOptions {
    @Option(
            names = "--mongo",
            paramLabel = "URI",
            description = "MongoDB, for the devices (default: LOOPMARK_MONGO, else 'memory').")
    private @Nullable String mongo;

    @Option(
            names = "--mongo-database",
            paramLabel = "NAME",
            description = "Its database (default: the URI's, else loopmark).")
    private @Nullable String mongoDatabase;

    @Option(names = "--mongo-journal", description = "Answer only once a write is in MongoDB's journal (j:true).")
    private boolean mongoJournal;

    @Option(
            names = "--redis",
            paramLabel = "URI",
            description = "Redis or a node of a cluster, for the sessions (default: LOOPMARK_REDIS, else 'memory').")
    private @Nullable String redis;

    @Option(
            names = "--redis-prefix",
            paramLabel = "TEXT",
            description = "What its keys start with (default: ${DEFAULT-VALUE}).")
    private String redisPrefix = "loopmark:session:";

    @Option(names = "--session-ttl", paramLabel = "DURATION", description = "How long a token is valid (default: 1h).")
    private Duration sessionTtl = Duration.ofHours(1);

    @Option(
            names = "--memory-devices",
            paramLabel = "N",
            description = "Devices that a store in memory holds; more get 503 (default: ${DEFAULT-VALUE}).")
    private int memoryDevices = 100_000;

    @Option(names = "--store-calls", paramLabel = "MODE", description = "batched (default), async or blocking.")
    private StoreCalls storeCalls = StoreCalls.BATCHED;

    @Option(
            names = "--store-loops",
            paramLabel = "MODE",
            description = "The stores' sockets are on the server's event loops (shared, the default) or their own.")
    private StoreLoops storeLoops = StoreLoops.SHARED;

    @Option(
            names = "--store-timeout",
            paramLabel = "DURATION",
            description = "A call that the stores have not answered by then gets 503 (default: 2s).")
    private Duration storeTimeout = Duration.ofSeconds(2);

    @Option(
            names = "--store-max-in-flight",
            paramLabel = "N",
            description = "Calls of each kind that may wait for the stores; more get 503 (default: ${DEFAULT-VALUE}).")
    private int storeMaxInFlight = 10_000;

    public ActivationConfig toConfig() {
        return toConfig(System.getenv());
    }

    ActivationConfig toConfig(Map<String, String> environment) {
        String mongoUri = uri(mongo, environment.get("LOOPMARK_MONGO"));
        String redisUri = uri(redis, environment.get("LOOPMARK_REDIS"));
        return new ActivationConfig(
                mongoUri == null ? null : MongoConfig.of(mongoUri, mongoDatabase, mongoJournal),
                redisUri == null ? null : new RedisConfig(redisUri, redisPrefix),
                storeCalls,
                storeLoops,
                storeTimeout,
                storeMaxInFlight,
                sessionTtl,
                memoryDevices);
    }

    private static @Nullable String uri(@Nullable String flag, @Nullable String variable) {
        String uri = flag != null || variable == null || variable.isBlank() ? flag : variable;
        return uri == null || uri.equals(ActivationConfig.MEMORY) ? null : uri.strip();
    }
}
