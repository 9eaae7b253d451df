package loopmark.serverhttp;

import loopmark.core.cli.Program;
import loopmark.core.server.Service;

/** The entry point of server-http.jar. */
public final class ServerHttp {
    private ServerHttp() {}

    public static void main(String[] args) {
        System.exit(Program.run(new ServerHttpCommand(), args));
    }

    /** Starts a server inside this JVM. */
    public static Service start(String... args) {
        return new ServerHttpCommand().start(args);
    }
}
