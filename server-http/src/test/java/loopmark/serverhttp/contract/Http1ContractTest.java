package loopmark.serverhttp.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static loopmark.serverhttp.support.Http1Client.wire;
import static loopmark.serverhttp.support.Http1Client.wireGet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.Stream;
import loopmark.core.server.Service;
import loopmark.serverhttp.support.Http1Client;
import loopmark.serverhttp.support.Response;
import loopmark.serverhttp.support.Servers;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** HTTP/1.x's framing and connection rules, on every codec, transport and I/O model. */
@ParameterizedClass(name = "{0}")
@MethodSource("setups")
class Http1ContractTest {
    private static final String CHUNKED = wire("POST", "/", "", "Transfer-Encoding: chunked");

    @RegisterExtension
    static final Servers servers = new Servers();

    private final Service server;
    private final Http1Client client;

    Http1ContractTest(String flags) throws IOException {
        server = servers.with(flags);
        client = Http1Client.connect(server.port());
    }

    static Stream<String> setups() {
        return Stream.concat(Servers.codecsAndTransports(), Servers.threadedModels());
    }

    @AfterEach
    void disconnect() throws IOException {
        client.close();
    }

    @Test
    void pipelinedRepliesKeepTheOrderOfTheRequests() throws IOException {
        client.send(
                wireGet("/delay/30ms") + wireGet("/status/201") + wireGet("/delay/1ms") + wire("POST", "/", "four"));

        assertThat(client.response().body()).isEqualTo("Hello World");
        assertThat(client.response().status()).isEqualTo(201);
        assertThat(client.response().body()).isEqualTo("Hello World");
        assertThat(client.response().body()).isEqualTo("four");
    }

    @Test
    void aPipelineDeeperThanTheLimitIsPausedAndNotRefused() throws IOException {
        StringBuilder requests = new StringBuilder(wireGet("/delay/30ms"));
        for (int i = 0; i < 500; i++) {
            requests.append(wire("POST", "/", "n" + i));
        }
        client.send(requests.toString());

        assertThat(client.response().body()).isEqualTo("Hello World");
        for (int i = 0; i < 500; i++) {
            assertThat(client.response().body()).isEqualTo("n" + i);
        }
    }

    @Test
    void aRequestMayArriveByteByByte() throws IOException {
        client.trickle(wire("POST", "/", "slowly") + CHUNKED + "2\r\nok\r\n0\r\n\r\n");

        assertThat(client.response().body()).isEqualTo("slowly");
        assertThat(client.response().body()).isEqualTo("ok");
    }

    @Test
    void aChunkedBodyMayHaveExtensionsAndTrailersAndStandInAPipeline() throws IOException {
        client.send(wireGet("/delay/20ms")
                + CHUNKED
                + "5;note=x\r\nhello\r\nA\r\n, chunked!\r\n0\r\nX-Sum: 1\r\n\r\n"
                + wireGet("/status/202"));

        assertThat(client.response().body()).isEqualTo("Hello World");
        assertThat(client.response().body()).isEqualTo("hello, chunked!");
        assertThat(client.response().status()).isEqualTo(202);
    }

    @Test
    void continueIsSentInItsTurn() throws IOException {
        client.send(wireGet("/delay/20ms") + wire("POST", "/", "", "Expect: 100-continue", "Content-Length: 4"));

        assertThat(client.response().body()).isEqualTo("Hello World");
        assertThat(client.response().status()).isEqualTo(100);
        client.send("body");
        assertThat(client.response().body()).isEqualTo("body");
        assertThat(client.exchange("HEAD", "/txt", "").status()).isEqualTo(200);
        assertThat(client.get("/rest/hello").body()).isEqualTo("Hello World");
    }

    @Test
    void anUnknownExpectationGets417() throws IOException {
        assertThat(client.get("/txt", "Expect: miracles").status()).isEqualTo(417);
    }

    @Test
    void anUnknownUpgradeIsIgnored() throws IOException {
        assertThat(client.get("/rest/hello", "Connection: Upgrade", "Upgrade: gopher")
                        .body())
                .isEqualTo("Hello World");
    }

    @Test
    void aTargetMayBeAbsoluteAndFollowAnEmptyLine() throws IOException {
        client.send("\r\n" + wireGet("http://localhost/rest/hello?x"));

        assertThat(client.response().body()).isEqualTo("Hello World");
    }

    @Test
    void aHalfClosedClientGetsAllItsReplies() throws IOException {
        client.send(wireGet("/delay/30ms") + wireGet("/bytes/8000000") + CHUNKED + "2\r\nok\r\n0\r\n\r\n");
        client.socket().shutdownOutput();

        assertThat(client.response().body()).isEqualTo("Hello World");
        assertThat(client.response().body().length()).isEqualTo(8_000_000);
        assertThat(client.response().body()).isEqualTo("ok");
        client.expectEnd();
    }

    @Test
    void aRequestCutShortIsNeverServed() throws IOException {
        client.send(wireGet("/txt") + wire("POST", "/", "", "Content-Length: 10") + "half");
        client.socket().shutdownOutput();

        assertThat(client.response().status()).isEqualTo(200);
        assertThat(client.input()).asString(ISO_8859_1).doesNotContain(" 200 ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"close", "CLOSE", "TE, close"})
    void nothingIsServedAfterConnectionClose(String value) throws IOException {
        client.send(wireGet("/delay/5ms", "Connection: " + value) + wireGet("/txt"));

        Response response = client.response();
        assertThat(response.body()).isEqualTo("Hello World");
        assertThat(response.header("connection")).isEqualToIgnoringCase("close");
        client.expectEnd();
    }

    @Test
    void http10ClosesUnlessAskedToKeepAlive() throws IOException {
        client.send("GET /txt HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n");
        Response kept = client.response();
        client.send("GET /bytes/70000 HTTP/1.0\r\n\r\n");
        Response last = client.response();

        assertThat(kept.header("connection")).isEqualToIgnoringCase("keep-alive");
        assertThat(kept.header("content-length")).isEqualTo("33");
        assertThat(last.header("content-length")).isEqualTo("70000");
        client.expectEnd();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nonsense\r\n\r\n",
                "GET /txt\r\n\r\n",
                "GET /txt HTTP/one\r\nHost: a\r\n\r\n",
                "G\u0001T /txt HTTP/1.1\r\nHost: a\r\n\r\n",
                "GET /txt HTTP/1.1\r\n\r\n",
                "GET /txt HTTP/1.1\r\nHost: a\r\nHost: b\r\n\r\n",
                "GET /txt HTTP/1.1\r\nHost: a\r\nNo colon\r\n\r\n",
                "GET /txt HTTP/1.1\r\nHost: a\r\nX: a\u0000b\r\n\r\n",
                "GET /txt HTTP/1.1\r\nHost: a\r\nX: a\rb\r\n\r\n",
                "POST / HTTP/1.1\r\nHost: a\r\nContent-Length : 1\r\n\r\nx",
                "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: -1\r\n\r\n",
                "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: +1\r\n\r\nx",
                "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 0x1\r\n\r\nx",
                "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 1, 2\r\n\r\nxy",
                "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 18446744073709551617\r\n\r\nx",
                "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nxy",
                "POST / HTTP/1.0\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nxy",
                "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
                "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\nContent-Length: 5\r\n\r\n0\r\n\r\n",
                "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked, gzip\r\n\r\n0\r\n\r\n",
                "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: xchunked\r\n\r\n0\r\n\r\n",
                "POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
                "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\nx\r\n0\r\n\r\n",
                "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nxyz\r\n0\r\n\r\n"
            })
    void aMalformedOrAmbiguousRequestGets400InItsTurnAndAClose(String request) throws IOException {
        try (Http1Client bystander = Http1Client.connect(server.port())) {
            client.send(wireGet("/delay/1ms") + request + wireGet("/txt"));

            assertThat(client.response().body()).isEqualTo("Hello World");
            Response refusal = client.response();
            assertThat(refusal.status()).isEqualTo(400);
            assertThat(refusal.header("connection")).isEqualToIgnoringCase("close");
            client.expectEnd();
            assertThat(bystander.get("/txt").status()).isEqualTo(200);
        }
    }
}
