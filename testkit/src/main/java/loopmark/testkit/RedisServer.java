package loopmark.testkit;

import java.util.ArrayList;
import java.util.List;

/** A private redis-server that saves nothing. */
public final class RedisServer extends StoreProcess {
    private RedisServer(String... arguments) {
        super("redis-server", "--dir", List.of("--bind", "127.0.0.1", "--save", ""), arguments);
    }

    public static RedisServer start(String... arguments) {
        RedisServer server = new RedisServer(arguments);
        server.awaitListening();
        return server;
    }

    @Override
    public String uri() {
        return "redis://127.0.0.1:" + port();
    }

    /** What redis-cli prints for a command. */
    public String cli(String... arguments) {
        List<String> command = new ArrayList<>(
                List.of(Programs.require("redis-cli"), "-h", "127.0.0.1", "-p", Integer.toString(port())));
        command.addAll(List.of(arguments));
        return Child.run(command).out().strip();
    }
}
