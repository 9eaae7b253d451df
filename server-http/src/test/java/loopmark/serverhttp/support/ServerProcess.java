package loopmark.serverhttp.support;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import loopmark.testkit.Child;
import loopmark.testkit.Programs;

/** The packaged server, running and ready. */
public record ServerProcess(Child child, JsonNode ready) implements AutoCloseable {
    /** The command that starts the jar on a free port; a test may change it. */
    public static List<String> command(String... flags) {
        List<String> command = Programs.jar("server-http/target/server-http.jar", "--port", "0");
        command.addAll(List.of(flags));
        return command;
    }

    public static ServerProcess start(String... flags) {
        return start(command(flags));
    }

    public static ServerProcess start(List<String> command) {
        Child child = Child.start(command);
        try {
            return new ServerProcess(child, child.awaitReady());
        } catch (RuntimeException | AssertionError e) {
            child.close();
            throw e;
        }
    }

    /** The same command on a JDK that has virtual threads. */
    public static List<String> onRecentJdk(List<String> command) {
        command.set(0, Runtime.version().feature() >= 21 ? Programs.java() : Programs.require("java21"));
        return command;
    }

    public int port() {
        return ready.get("port").asInt();
    }

    public int tlsPort() {
        return ready.get("tlsPort").asInt();
    }

    public Admin admin() {
        return new Admin(ready.get("adminPort").asInt());
    }

    public String url(String path) {
        return "http://127.0.0.1:" + port() + path;
    }

    public String tlsUrl(String path) {
        return "https://127.0.0.1:" + tlsPort() + path;
    }

    public Child.Result terminate() {
        child.signal("TERM");
        return child.awaitExit();
    }

    @Override
    public void close() {
        child.close();
    }
}
