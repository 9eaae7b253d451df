package loopmark.serverhttp.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import loopmark.serverhttp.support.ServerProcess;
import loopmark.testkit.Child;
import loopmark.testkit.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** The jar against clients that share no code with it. */
@ParameterizedClass(name = "--codec {0} --tls-provider {1}")
@CsvSource({"tuned, openssl", "stock, jdk"})
class RealClientsIT {
    private static final String HTTP1 = "Hello World - via HTTP/1.1";
    private static final String HTTP2 = "Hello World - via HTTP/2";

    private static ServerProcess server;

    @Parameter(0)
    String codec;

    @Parameter(1)
    String provider;

    @BeforeParameterizedClassInvocation
    static void start(String codec, String provider) {
        server = ServerProcess.start("--codec", codec, "--tls-port", "0", "--tls-provider", provider);
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    static void stop() {
        try (ServerProcess stopping = server) {
            assertThat(stopping.terminate().err()).isEmpty();
        }
    }

    @Test
    void theReadyLineNamesTheSettings() {
        assertThat(server.ready().get("event").asText()).isEqualTo("ready");
        assertThat(server.ready().get("pid").asLong())
                .isEqualTo(server.child().process().pid());
        assertThat(server.ready().at("/settings/codec").asText()).isEqualTo(codec);
        assertThat(server.ready().get("settings").toString()).contains(provider);
    }

    @Test
    void curlGetsTheVersionThatItAsksFor() {
        assertThat(curl("--http1.0", server.url("/"))).isEqualTo(HTTP1);
        assertThat(curl("--http1.1", server.url("/"))).isEqualTo(HTTP1);
        assertThat(curl("--http2", server.url("/"))).isEqualTo(HTTP2);
        assertThat(curl("--http2-prior-knowledge", server.url("/"))).isEqualTo(HTTP2);
        assertThat(curl("--http1.1", server.tlsUrl("/"))).isEqualTo(HTTP1);
        assertThat(curl("--http2", server.tlsUrl("/"))).isEqualTo(HTTP2);
    }

    @Test
    void curlUploadsWithExpectAndInChunks(@TempDir Path folder) throws IOException {
        String text = "0123456789".repeat(200_000);
        String body = "@" + Files.writeString(folder.resolve("body"), text);

        assertThat(curl("--data-binary", body, "-H", "Expect: 100-continue", server.url("/")))
                .isEqualTo(text);
        assertThat(curl("--data-binary", body, "-H", "Transfer-Encoding: chunked", server.url("/")))
                .isEqualTo(text);
        assertThat(curl("--data-binary", body, "--http2", server.tlsUrl("/"))).isEqualTo(text);
    }

    @Test
    void nghttpUpgradesMultiplexesAndSetsSmallWindows() {
        String query = "q".repeat(5000);

        assertThat(run("nghttp", "--upgrade", server.url("/"))).isEqualTo(HTTP2);
        assertThat(run("nghttp", "--multiply=50", server.tlsUrl("/"))).isEqualTo(HTTP2.repeat(50));
        assertThat(run("nghttp", "--window-bits=10", server.url("/echo?" + query)))
                .contains(query);
    }

    @Test
    void abFailsNoRequestWithOrWithoutKeepAlive() {
        assertThat(run("ab", "-s", "90", "-n", "300", "-c", "10", server.url("/json")))
                .containsPattern("Complete requests: +300\n")
                .containsPattern("Failed requests: +0\n")
                .doesNotContain("Non-2xx");
        assertThat(run("ab", "-s", "90", "-k", "-n", "300", "-c", "10", server.url("/json")))
                .containsPattern("Failed requests: +0\n")
                .containsPattern("Keep-Alive requests: +300\n");
    }

    @Test
    void wrkSeesNoErrors() {
        assertThat(run("wrk", "-t1", "-c8", "-d1s", "--timeout", "90s", server.url("/rest/hello")))
                .contains("Requests/sec")
                .doesNotContain("Socket errors", "Non-2xx");
    }

    private static String curl(String... arguments) {
        List<String> all = new ArrayList<>(List.of("-q", "-sS", "--fail", "--insecure", "--noproxy", "*"));
        all.addAll(List.of(arguments));
        return run("curl", all.toArray(String[]::new));
    }

    private static String run(String program, String... arguments) {
        List<String> command = new ArrayList<>(List.of(Programs.require(program)));
        command.addAll(List.of(arguments));
        Child.Result result = Child.run(command);
        assertThat(result.exit()).as(result.err()).isZero();
        return result.out();
    }
}
