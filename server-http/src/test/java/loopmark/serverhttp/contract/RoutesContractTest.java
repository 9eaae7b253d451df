package loopmark.serverhttp.contract;

import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import loopmark.serverhttp.support.Bytes;
import loopmark.serverhttp.support.Client;
import loopmark.serverhttp.support.Protocol;
import loopmark.serverhttp.support.Response;
import loopmark.serverhttp.support.Servers;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What every route answers, on every codec, transport, protocol version and I/O model. */
@ParameterizedClass(name = "{0} over {1}")
@MethodSource("setups")
class RoutesContractTest {
    @RegisterExtension
    static final Servers servers = new Servers();

    private final Protocol protocol;
    private final Client client;

    RoutesContractTest(String flags, Protocol protocol) throws IOException {
        this.protocol = protocol;
        this.client = protocol.connect(servers.with(flags));
    }

    static Stream<Arguments> setups() {
        return Stream.of(
                        over(
                                Servers.codecsAndTransports().map(flags -> flags + " --tls-port 0"),
                                Protocol.HTTP1,
                                Protocol.H2C,
                                Protocol.H2_TLS),
                        over(
                                Servers.CODECS.stream().map(flags -> flags + " --tls-port 0"),
                                Protocol.HTTP1_TLS,
                                Protocol.H2C_UPGRADE),
                        over(
                                Servers.CODECS.stream().map(flags -> flags + " --tls-port 0 --tls-provider jdk"),
                                Protocol.HTTP1_TLS,
                                Protocol.H2_TLS),
                        over(
                                Servers.CODECS.stream().map(flags -> flags + " --flush each --blocking-work inline"),
                                Protocol.HTTP1,
                                Protocol.H2C),
                        over(Servers.threadedModels(), Protocol.HTTP1))
                .flatMap(setups -> setups);
    }

    private static Stream<Arguments> over(Stream<String> flags, Protocol... protocols) {
        return flags.flatMap(each -> Stream.of(protocols).map(protocol -> arguments(each, protocol)));
    }

    @AfterEach
    void disconnect() throws IOException {
        client.close();
    }

    @Test
    void fixedRepliesHaveTheirBodyTypeLengthAndDate() throws IOException {
        Map<String, String> bodies = Map.of(
                "/", protocol.isHttp2() ? "Hello World - via HTTP/2" : "Hello World - via HTTP/1.1",
                "/rest/hello", "Hello World",
                "/rest/hello?ignored=/txt", "Hello World",
                "/txt", "Hello, this is the HTTP response!",
                "/json", "{\"data\":null,\"code\":1,\"msg\":null,\"ok\":true,\"error\":null}");
        for (Map.Entry<String, String> route : bodies.entrySet()) {
            Response response = client.get(route.getKey());

            assertThat(response.status()).isEqualTo(200);
            assertThat(response.body()).isEqualTo(route.getValue());
            assertThat(response.header("content-length"))
                    .isEqualTo("" + route.getValue().length());
            assertThat(response.header("content-type"))
                    .startsWith(route.getKey().equals("/json") ? "application/json" : "text/plain");
            assertThat(ZonedDateTime.parse(response.header("date"), RFC_1123_DATE_TIME)
                            .toInstant())
                    .isBetween(
                            Instant.now().minus(Duration.ofHours(1)),
                            Instant.now().plus(Duration.ofHours(1)));
        }
    }

    @Test
    void theRootReturnsWhatIsPostedOrPut() throws IOException {
        for (int size : new int[] {0, 1, 3000, 70_000}) {
            String body = Bytes.noise(size);

            assertThat(client.exchange("POST", "/", body).body()).isEqualTo(body);
            assertThat(client.exchange("PUT", "/", body).body()).isEqualTo(body);
        }
    }

    @Test
    void echoShowsTheRequestAsPlainText() throws IOException {
        Response response = client.exchange("PATCH", "/echo?q=%3Cb%3E", "<script>", "x-colour: dark red");

        List<String> lines = response.body().lines().toList();
        assertThat(lines.get(0)).startsWith("PATCH /echo?q=%3Cb%3E HTTP/" + (protocol.isHttp2() ? "2" : "1.1"));
        assertThat(lines).contains("x-colour: dark red").endsWith("", "<script>");
        assertThat(response.header("content-type")).startsWith("text/plain");
        assertThat(response.header("x-content-type-options")).isEqualTo("nosniff");
    }

    @Test
    void bytesStreamsExactlyThatMany() throws IOException {
        Map<String, Integer> sizes = Map.of("0", 0, "1", 1, "65537", 65_537, "200KiB", 200 << 10);
        for (Map.Entry<String, Integer> size : sizes.entrySet()) {
            Response response = client.get("/bytes/" + size.getKey());

            assertThat(response.body().length()).isEqualTo(size.getValue());
            assertThat(response.header("content-length")).isEqualTo("" + size.getValue());
        }
    }

    @Test
    void statusAnswersWithThatStatus() throws IOException {
        for (int status : new int[] {200, 204, 205, 299, 304, 400, 413, 503, 599}) {
            Response response = client.get("/status/" + status);

            assertThat(response.status()).isEqualTo(status);
            assertThat(response.headers()).containsKey("date");
        }
        assertThat(client.get("/status/204").headers()).doesNotContainKeys("content-length", "transfer-encoding");
        for (int bodiless : new int[] {204, 205, 304}) {
            assertThat(client.get("/status/" + bodiless).body()).isEmpty();
        }
    }

    @Test
    void delayAndBlockWaitAtLeastAsLongAsAsked() throws IOException {
        for (String route : List.of("/delay/", "/block/")) {
            long start = System.nanoTime();

            assertThat(client.get(route + "10ms").body()).isEqualTo("Hello World");
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(9));
            assertThat(client.get(route + "10NS").body()).isEqualTo("Hello World");
        }
    }

    @Test
    void aBadParameterGets400AndTheConnectionGoesOn() throws IOException {
        for (String target : List.of(
                "/status/199",
                "/status/600",
                "/status/ok",
                "/bytes/-1",
                "/bytes/many",
                "/bytes/99999999999999999999",
                "/delay/5",
                "/delay/-1s",
                "/delay/61s",
                "/block/61s",
                "/block/99999999999999999999s")) {
            Response response = client.get(target);

            assertThat(response.status()).as(target).isEqualTo(400);
            assertThat(response.body()).as(target).isNotBlank();
        }
    }

    @Test
    void headHasTheHeadersOfGetAndNoBody() throws IOException {
        for (String target : List.of("/txt", "/json", "/bytes/100000", "/delay/1ms", "/nowhere")) {
            Response head = client.exchange("HEAD", target, "");
            Response get = client.get(target);

            assertThat(head.body()).as(target).isEmpty();
            assertThat(head.status()).as(target).isEqualTo(get.status());
            assertThat(head.header("content-length")).as(target).isEqualTo(get.header("content-length"));
        }
    }

    @Test
    void anUnknownPathGets404AndAWrongMethod405() throws IOException {
        for (String target : List.of("/nowhere", "/tx", "/txt/more", "/rest", "/TXT")) {
            assertThat(client.get(target).status()).as(target).isEqualTo(404);
        }
        Response response = client.exchange("DELETE", "/", "unread");

        assertThat(response.status()).isEqualTo(405);
        assertThat(response.header("allow").split(", *", -1)).containsOnly("GET", "HEAD", "POST", "PUT");
    }

    @Test
    void eachOfSeveralRequestsInFlightGetsItsOwnReply() throws IOException {
        client.request("GET", "/delay/20ms", "");
        client.request("POST", "/", "second");
        client.request("GET", "/bytes/200000", "");
        client.request("HEAD", "/txt", "");
        client.request("GET", "/block/1ms", "");
        client.request("GET", "/status/418", "");

        assertThat(client.response().body()).isEqualTo("Hello World");
        assertThat(client.response().body()).isEqualTo("second");
        assertThat(client.response().body().length()).isEqualTo(200_000);
        assertThat(client.response().header("content-length")).isEqualTo("33");
        assertThat(client.response().body()).isEqualTo("Hello World");
        assertThat(client.response().status()).isEqualTo(418);
    }
}
