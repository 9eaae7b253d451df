package loopmark.testkit;

import java.util.List;

/** A private mongod. */
public final class MongoServer extends StoreProcess {
    private static final List<String> SMALL_AND_LOCAL = List.of(
            "--bind_ip=127.0.0.1",
            "--nounixsocket",
            "--quiet",
            "--wiredTigerCacheSizeGB=0.25",
            "--setParameter=diagnosticDataCollectionEnabled=false");

    MongoServer(String... arguments) {
        super("mongod", "--dbpath", SMALL_AND_LOCAL, arguments);
    }

    public static MongoServer start(String... arguments) {
        MongoServer server = new MongoServer(arguments);
        server.awaitListening();
        return server;
    }

    /** Without a database, so that a test can append its own and any options. */
    @Override
    public String uri() {
        return "mongodb://" + address();
    }

    public String address() {
        return "127.0.0.1:" + port();
    }
}
