package loopmark.serverhttp.websocket;

import static loopmark.serverhttp.support.Admin.eventually;
import static loopmark.serverhttp.support.Http1Client.wireGet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import loopmark.core.server.Service;
import loopmark.serverhttp.support.Admin;
import loopmark.serverhttp.support.Client;
import loopmark.serverhttp.support.Http1Client;
import loopmark.serverhttp.support.Protocol;
import loopmark.serverhttp.support.Response;
import loopmark.serverhttp.support.Servers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The handshakes and frames that a well-behaved client cannot send. */
class FramesTest {
    private static final int FINAL = 0x80;
    private static final int MORE = 0;
    private static final int TEXT = 1;
    private static final int BINARY = 2;
    private static final int CLOSE = 8;
    private static final int PING = 9;
    private static final int PONG = 10;
    private static final String SMALL = "--max-message 200";
    private static final String KEY = "dGhlIHNhbXBsZSBub25jZQ==";

    @RegisterExtension
    static final Servers servers = new Servers();

    static Stream<Arguments> violations() {
        return Stream.of(
                arguments("not masked", bytes(FINAL | TEXT, 0), 1002),
                arguments("reserved bit", frame(FINAL | 0x40 | TEXT, ""), 1002),
                arguments("reserved opcode", frame(FINAL | 3, ""), 1002),
                arguments("continuation of nothing", frame(FINAL | MORE, ""), 1002),
                arguments("message within a message", frame(TEXT, "a") + frame(FINAL | TEXT, "b"), 1002),
                arguments("fragmented ping", frame(PING, ""), 1002),
                arguments("long ping", frame(FINAL | PING, "x".repeat(126)), 1002),
                arguments("negative length", bytes(FINAL | TEXT, 0xff, 0x80, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0), 1002),
                arguments("reserved close code", frame(FINAL | CLOSE, code(1005)), 1002),
                arguments("close code out of range", frame(FINAL | CLOSE, code(65_535)), 1002),
                arguments("binary on /ws", frame(FINAL | BINARY, "x"), 1003),
                arguments("not UTF-8", frame(FINAL | TEXT, bytes(0xff)), 1007),
                arguments("overlong UTF-8", frame(FINAL | TEXT, bytes(0xc0, 0xaf)), 1007),
                arguments("surrogate", frame(FINAL | TEXT, bytes(0xed, 0xa0, 0x80)), 1007),
                arguments("cut character", frame(TEXT, "a") + frame(FINAL | MORE, bytes(0xe2, 0x82)), 1007),
                arguments("reason not UTF-8", frame(FINAL | CLOSE, code(1000) + bytes(0xff)), 1007),
                arguments("large frame", frame(FINAL | TEXT, "x".repeat(201)), 1009),
                arguments("large message", frame(TEXT, "x".repeat(200)) + frame(MORE, "x"), 1009));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("violations")
    void aViolationGetsItsCloseCodeAfterTheEchoesBeforeIt(String name, String frames, int code) throws IOException {
        try (Http1Client client = open(servers.with(SMALL), "/ws")) {
            client.send(frame(FINAL | TEXT, "fine") + frames + frame(FINAL | TEXT, "ignored"));

            assertThat(next(client)).isEqualTo(bytes(FINAL | TEXT) + "Server received: fine");
            assertClosed(client, code);
        }
    }

    @ParameterizedTest
    @MethodSource("loopmark.serverhttp.support.Servers#codecsAndTransports")
    void framesMayFollowAPipelinedHandshakeAndArriveByteByByte(String flags) throws IOException {
        try (Http1Client client = Http1Client.connect(servers.with(flags).port())) {
            client.send(wireGet("/delay/10ms") + handshake("/ws2", "13", KEY) + frame(FINAL | TEXT, "early"));
            String split = frame(TEXT, bytes(0xe2)) + frame(FINAL | PONG, "") + frame(FINAL | MORE, bytes(0x82, 0xac));
            client.trickle(split);
            client.socket().shutdownOutput();

            assertThat(client.response().status()).isEqualTo(200);
            assertThat(client.response().status()).isEqualTo(101);
            assertThat(next(client)).isEqualTo(bytes(FINAL | TEXT) + "early");
            assertThat(next(client)).isEqualTo(bytes(FINAL | TEXT, 0xe2, 0x82, 0xac));
            assertClosed(client, 1001);
        }
    }

    @Test
    void aCloseWithoutACodeGetsOneWithout() throws IOException {
        try (Http1Client client = open(servers.with(SMALL), "/ws")) {
            client.send(frame(FINAL | CLOSE, ""));

            assertThat(next(client)).isEqualTo(bytes(FINAL | CLOSE));
            client.expectEnd();
        }
    }

    @Test
    void aWrongHandshakeIsToldWhatIsNeeded() throws IOException {
        try (Http1Client client = Http1Client.connect(servers.with(SMALL).port());
                Client http2 = Protocol.H2C.connect(servers.with(SMALL))) {
            client.send(wireGet("/ws") + handshake("/ws", "8", KEY) + handshake("/ws", "13", "short"));

            assertThat(client.response().status()).isEqualTo(426);
            assertThat(client.response().headers()).containsEntry("sec-websocket-version", "13");
            assertThat(client.response().status()).isEqualTo(400);
            assertThat(http2.get("/ws").status()).isEqualTo(400);
        }
    }

    @Test
    void unfinishedMessagesShareTheBudgetOfBodies() throws IOException {
        Service server = servers.with("--max-bodies 1000");
        try (Http1Client first = open(server, "/ws2");
                Http1Client second = open(server, "/ws2")) {
            first.send(frame(FINAL | TEXT, "x".repeat(900)).substring(0, 808));
            Admin.of(server).await("loopmark_http_body_bytes", 800);

            second.send(frame(TEXT, "x".repeat(300)));

            assertClosed(second, 1013);
        }
        Admin.of(server).await("loopmark_http_body_bytes", 0);
    }

    @Test
    void anUnfinishedMessageTimesOut() throws IOException {
        try (Http1Client client = open(servers.with("--request-timeout 100ms"), "/ws2")) {
            client.send(frame(TEXT, "and then"));

            assertClosed(client, 1008);
        }
    }

    @Test
    void aClientThatOnlySendsIsClosed() throws IOException {
        Service server = servers.with("--write-timeout 100ms");
        String messages = frame(FINAL | BINARY, "x".repeat(60_000)).repeat(10);
        try (Http1Client client = open(server, "/ws2")) {
            assertThat(sendUntilClosed(client, messages, 1000)).isLessThan(1000);
        }
        Admin.of(server).await("loopmark_errors_total{kind=\"write_timeout\"}", 1);
        Admin.of(server).await("loopmark_http_body_bytes", 0);
    }

    @Test
    void stoppingSays1001() throws IOException {
        try (Service server = Servers.start("");
                Http1Client client = open(server, "/ws")) {
            CompletableFuture<Void> stopped = CompletableFuture.runAsync(server::close);

            assertClosed(client, 1001);
            client.close();
            eventually().until(stopped::isDone);
        }
    }

    private static int sendUntilClosed(Http1Client client, String bytes, int mostTimes) {
        for (int times = 0; times < mostTimes; times++) {
            try {
                client.send(bytes);
            } catch (IOException closed) {
                return times;
            }
        }
        return mostTimes;
    }

    private static Http1Client open(Service server, String path) throws IOException {
        Http1Client client = Http1Client.connect(server.port());
        client.send(handshake(path, "13", KEY));
        Response response = client.response();
        assertThat(response.status()).isEqualTo(101);
        // The example of RFC 6455, section 1.3.
        assertThat(response.header("sec-websocket-accept")).isEqualTo("s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
        return client;
    }

    private static String handshake(String path, String version, String key) {
        return wireGet(
                path,
                "Connection: keep-alive, Upgrade",
                "Upgrade: WebSocket",
                "Sec-WebSocket-Version: " + version,
                "Sec-WebSocket-Key: " + key);
    }

    /** Masked with zeros, so the payload stays as it is. */
    private static String frame(int firstByte, String payload) {
        int length = payload.length();
        String size = length < 126 ? bytes(0x80 | length) : bytes(0x80 | 126) + code(length);
        return bytes(firstByte) + size + bytes(0, 0, 0, 0) + payload;
    }

    /** The first byte and the payload of a short frame. */
    private static String next(Http1Client client) throws IOException {
        return client.read(1) + client.read(client.read(1).charAt(0));
    }

    private static void assertClosed(Http1Client client, int code) throws IOException {
        String frame = next(client);
        assertThat((int) frame.charAt(0)).isEqualTo(FINAL | CLOSE);
        assertThat((frame.charAt(1) << 8) | frame.charAt(2)).isEqualTo(code);
        client.expectEnd();
    }

    private static String code(int value) {
        return bytes(value >> 8, value & 0xff);
    }

    private static String bytes(int... values) {
        return new String(values, 0, values.length);
    }
}
