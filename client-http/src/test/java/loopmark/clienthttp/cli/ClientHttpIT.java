package loopmark.clienthttp.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import loopmark.testkit.Child;
import loopmark.testkit.Programs;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The client against the real server-http. */
class ClientHttpIT {
    private static final String CLIENT = "client-http/target/client-http.jar";
    private static final String SERVER = "server-http/target/server-http.jar";

    @AutoClose
    private static Child server;

    private static String url;

    @BeforeAll
    static void startServer() {
        server = Child.start(Programs.jar(SERVER, "--port", "0", "--threads", "2"));
        url = "http://127.0.0.1:" + server.awaitReady().get("port");
    }

    @ParameterizedTest
    @CsvSource({"idle,/rest/hello", "long-poll,/comet/polls", "event-stream,/comet/events", "websocket,/ws"})
    void everyHeldConnectionGetsEveryMessage(String kind, String path) {
        Run run = Run.of(url + path + " -c 200 -n 3 --publish-every 1ms --hold " + kind);

        run.assertClean(600);
        assertThat(run.metric("held")).isEqualTo(200);
        assertThat(run.json().at("/metrics/fanOutMillis").asDouble()).isPositive();
    }

    @Test
    void activatesDevices() {
        Run.of(url + "/auth/gw/active --devices 50 -c 8 -n 200").assertClean(200);
    }

    @Test
    void runsOnDemandAddToTheConnectionsThatAreHeld() throws IOException {
        try (Child client = Child.start(Programs.jar(CLIENT, "--on-demand"))) {
            try (OutputStream orders = client.process().getOutputStream()) {
                for (String count : List.of("10", "30", "30")) {
                    List<String> order = List.of(
                            url + "/comet/steps",
                            "--hold=long-poll",
                            "-n1",
                            "--publish-every=1ms",
                            "--timeout=90s",
                            "-c" + count);
                    orders.write((new ObjectMapper().writeValueAsString(order) + "\n").getBytes(UTF_8));
                }
            }
            Child.Result ended = client.awaitExit();

            assertThat(ended.exit()).isZero();
            assertThat(ended.err()).isEmpty();
            List<JsonNode> lines = new ObjectMapper()
                    .readerFor(JsonNode.class)
                    .<JsonNode>readValues(ended.out())
                    .readAll();
            assertThat(lines).extracting(line -> line.path("received").asInt()).containsExactly(0, 10, 30, 30);
            assertThat(lines.get(3).get("metrics").has("acceptsPerSecond")).isFalse();
        }
    }

    @Test
    void namesItsOwnOpenFilesLimit() {
        Child.Result ended = Child.run(withOpenFiles(
                200, Programs.jar(CLIENT, url, "--hold=idle", "-c500", "-n1", "--publish-every=1ms", "--timeout=90s")));

        assertThat(ended.exit()).isEqualTo(1);
        assertThat(ended.err()).contains("of 500 connections: the client has run out of file descriptors");
    }

    @Test
    void namesTheServersOpenFilesLimit() {
        try (Child small = Child.start(withOpenFiles(100, Programs.jar(SERVER, "--port", "0", "--threads", "1")))) {
            String address = "127.0.0.1:" + small.awaitReady().get("port");

            Run.of(address + " --hold idle -c 120 -n 1 --publish-every 1ms --timeout 3s")
                    .assertFails(1, "the server", "ulimit -n");
        }
    }

    private static List<String> withOpenFiles(int limit, List<String> command) {
        List<String> limited = new ArrayList<>(List.of("sh", "-c", "ulimit -n " + limit + " && exec \"$@\"", "sh"));
        limited.addAll(command);
        return limited;
    }
}
