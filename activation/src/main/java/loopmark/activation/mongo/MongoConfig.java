package loopmark.activation.mongo;

import com.mongodb.ConnectionString;
import com.mongodb.MongoException;
import com.mongodb.MongoNamespace;
import com.mongodb.WriteConcern;
import java.util.Objects;
import loopmark.core.cli.Failure;
import loopmark.core.cli.Secrets;
import loopmark.core.cli.UsageError;
import org.jspecify.annotations.Nullable;

/** Where the devices are kept, and what an acknowledgement has to mean. */
public record MongoConfig(ConnectionString uri, String database, WriteConcern writeConcern) {
    private static final String DEFAULT_DATABASE = "loopmark";

    public MongoConfig {
        if (!writeConcern.isAcknowledged()) {
            throw new UsageError("--mongo must not have w=0: without an acknowledgement no key can be checked");
        }
        try {
            MongoNamespace.checkDatabaseNameValidity(database);
        } catch (IllegalArgumentException e) {
            throw new UsageError("--mongo-database is not a valid name: " + database);
        }
    }

    /** {@code database} and {@code journal} override what the URI says. */
    public static MongoConfig of(String uri, @Nullable String database, boolean journal) {
        ConnectionString parsed = parse(uri);
        WriteConcern concern = Objects.requireNonNullElse(parsed.getWriteConcern(), WriteConcern.ACKNOWLEDGED);
        return new MongoConfig(
                parsed,
                database != null ? database : Objects.requireNonNullElse(parsed.getDatabase(), DEFAULT_DATABASE),
                journal && concern.isAcknowledged() ? concern.withJournal(true) : concern);
    }

    private static ConnectionString parse(String uri) {
        try {
            return new ConnectionString(uri);
        } catch (IllegalArgumentException | UnsupportedOperationException e) {
            // The driver's message may quote a part of the password.
            throw new UsageError("--mongo must be a URI such as mongodb://user:password@host:27017/loopmark,"
                    + " with special characters in the password percent-encoded");
        } catch (MongoException e) {
            throw new Failure("cannot look up the hosts of --mongo (" + Failure.reason(e) + "); check the URI", e);
        }
    }

    /** The URI without its password. */
    @Override
    public String toString() {
        return Secrets.redact(uri.getConnectionString());
    }
}
