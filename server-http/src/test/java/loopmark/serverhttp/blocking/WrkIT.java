package loopmark.serverhttp.blocking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import loopmark.core.server.Service;
import loopmark.serverhttp.support.Client;
import loopmark.serverhttp.support.Http1Client;
import loopmark.serverhttp.support.ServerProcess;
import loopmark.serverhttp.support.Servers;
import loopmark.testkit.Child;
import loopmark.testkit.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WrkIT {
    @ParameterizedTest
    @ValueSource(strings = {"single-thread", "thread-per-connection", "thread-pool"})
    void wrkSeesNoErrorsWithMoreConnectionsThanThreads(String model) throws IOException {
        // On a stalled host wrk itself can be silent for longer than the default.
        try (Service server = Servers.start("--pool-size 8 --yield-after 90s --io-model " + model)) {
            assertClean(server.port());
        }
    }

    @Test
    void virtualThreadsServeOnARecentJdk() throws IOException {
        try (ServerProcess server = ServerProcess.start(
                ServerProcess.onRecentJdk(ServerProcess.command("--io-model", "virtual-threads")))) {
            assertClean(server.port());
            assertThat(server.terminate().err()).isEmpty();
        }
    }

    @Test
    void anOlderJdkSaysWhatIsNeeded() {
        assumeTrue(Runtime.version().feature() < 21, "this JDK has virtual threads");

        Child.Result result = Child.run(ServerProcess.command("--io-model", "virtual-threads"));

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1).contains("--io-model virtual-threads needs JDK 21");
    }

    private static void assertClean(int port) throws IOException {
        try (Client client = Http1Client.connect(port)) {
            assertThat(client.get("/delay/1ms").body()).isEqualTo("Hello World");
        }
        String url = "http://127.0.0.1:" + port + "/block/10ns";
        assertThat(Child.run(Programs.require("wrk"), "-t1", "-c40", "-d1s", "--timeout", "90s", url)
                        .out())
                .contains("Requests/sec")
                .doesNotContain("Socket errors", "Non-2xx");
    }
}
