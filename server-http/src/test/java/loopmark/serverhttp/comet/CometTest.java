package loopmark.serverhttp.comet;

import static loopmark.serverhttp.support.Admin.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import loopmark.core.server.Service;
import loopmark.serverhttp.support.Admin;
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

@ParameterizedClass(name = "{0} over {1}")
@MethodSource("setups")
class CometTest {
    static final String EVENTS = "accept: text/event-stream";
    static final String SUBSCRIBERS = "loopmark_comet_subscribers";

    @RegisterExtension
    static final Servers servers = new Servers();

    private final List<Client> clients = new ArrayList<>();
    private final String codec;
    private final Protocol protocol;
    private final Service server;
    private final Admin admin;

    CometTest(String codec, Protocol protocol) {
        this.codec = codec;
        this.protocol = protocol;
        server = servers.with(codec + " --tls-port 0 --context-path /im --comet-timeout 10m --max-message 300000");
        admin = Admin.of(server);
    }

    static Stream<Arguments> setups() {
        return Servers.CODECS.stream()
                .flatMap(codec -> Stream.of(Protocol.HTTP1, Protocol.H2C, Protocol.H2_TLS)
                        .map(protocol -> arguments(codec, protocol)));
    }

    @AfterEach
    void clientsThatLeaveLeaveNothingBehind() throws IOException {
        for (Client client : clients) {
            client.close();
        }
        admin.await(SUBSCRIBERS, 0);
        admin.await("loopmark_comet_topics", 0);
    }

    @Test
    void aMessageReachesEverySubscriberOfItsTopicAndNoOther() throws IOException {
        List<Client> polls = List.of(poll("news"), poll("news"), poll("n%65ws"), poll("news?since=1"));
        Client stream = stream("news");
        Client other = poll("sport");
        admin.await(SUBSCRIBERS, 6);

        assertThat(publish("news", "<b>hello")).isEqualTo("{\"delivered\":5}");
        assertThat(publish("sport", "goal")).isEqualTo("{\"delivered\":1}");

        for (Client poll : polls) {
            Response response = poll.response();
            assertThat(response.status()).isEqualTo(200);
            assertThat(response.body()).isEqualTo("<b>hello");
            assertThat(response.headers())
                    .containsEntry("x-content-type-options", "nosniff")
                    .containsEntry("cache-control", "no-store");
        }
        assertNext(stream, "data: <b>hello\n\n");
        assertThat(other.response().body()).isEqualTo("goal");
    }

    @Test
    void nothingIsReplayedAndAPollGetsOneMessageOfAnyBytes() throws IOException {
        assertThat(publish("t", "too early")).isEqualTo("{\"delivered\":0}");
        Client client = connect(server);
        for (String message : List.of(Bytes.noise(300_000), "")) {
            client.request("GET", "/im/comet/t", "");
            admin.await(SUBSCRIBERS, 1);

            assertThat(publish("t", message)).isEqualTo("{\"delivered\":1}");
            assertThat(publish("t", "too late")).isEqualTo("{\"delivered\":0}");
            assertThat(client.response().body()).isEqualTo(message);
        }
        assertThat(client.exchange("POST", "/im/comet/t", "x".repeat(300_001)).status())
                .isEqualTo(413);
    }

    @Test
    void aStreamGetsEveryMessageInOrderEachAsOneEvent() throws IOException {
        Client stream = stream("t");
        Client publisher = connect(server);
        for (int i = 0; i < 50; i++) {
            publisher.request("POST", "/im/comet/t", "line\r\n\r\n" + i);
        }

        for (int i = 0; i < 50; i++) {
            assertNext(stream, "data: line\ndata: \ndata: " + i + "\n\n");
        }
        publish("t", "x".repeat(200_000));
        assertNext(stream, "data: " + "x".repeat(200_000) + "\n\n");
    }

    @Test
    void pollsThatLeaveAreForgottenAndTheOthersStay() throws IOException {
        List<Client> polls = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            polls.add(poll("t"));
        }
        admin.await(SUBSCRIBERS, 8);

        for (int leaver : new int[] {3, 0, 7, 4}) {
            polls.get(leaver).close();
        }

        admin.await(SUBSCRIBERS, 4);
        assertThat(publish("t", "still here")).isEqualTo("{\"delivered\":4}");
    }

    @Test
    void aStreamThatIsNotReadIsDroppedAndTheOthersGoOn() throws IOException {
        long before = admin.metric("loopmark_errors_total{kind=\"slow_subscriber\"}");
        stream("t");
        Client reader = stream("t");
        String message = "x".repeat(300_000);

        eventually().pollInterval(Duration.ofMillis(1)).until(() -> {
            String receipt = publish("t", message);
            assertNext(reader, "data: " + message + "\n\n");
            return receipt.equals("{\"delivered\":1}");
        });

        admin.await(SUBSCRIBERS, 1);
        admin.await("loopmark_errors_total{kind=\"slow_subscriber\"}", before + 1);
    }

    @Test
    void eachPollWaitsOutItsOwnTimeoutAndGets204() throws IOException {
        Service brief = servers.with(codec + " --tls-port 0 --threads 1 --comet-timeout 60ms");
        Client first = connect(brief);
        Client second = connect(brief);
        first.request("GET", "/comet/t", "");
        second.get("/delay/30ms");
        long start = System.nanoTime();

        assertThat(second.get("/comet/t").status()).isEqualTo(204);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(60));
        assertThat(first.response().status()).isEqualTo(204);
        assertThat(first.get("/comet/t", "accept: text/event-stream;q=0, */*").status())
                .isEqualTo(204);
    }

    @Test
    void headDoesNotSubscribeToAStream() throws IOException {
        Client client = connect(server);

        assertThat(client.exchange("HEAD", "/im/comet/t", "", EVENTS).status()).isEqualTo(200);
        assertThat(client.exchange("POST", "/im/comet/t", "x").body()).isEqualTo("{\"delivered\":0}");
    }

    private Client connect(Service to) throws IOException {
        Client client = protocol.connect(to);
        clients.add(client);
        return client;
    }

    private Client poll(String topic) throws IOException {
        Client client = connect(server);
        client.request("GET", "/im/comet/" + topic, "");
        return client;
    }

    private Client stream(String topic) throws IOException {
        Client client = connect(server);
        client.request("GET", "/im/comet/" + topic, "", "accept: text/html, Text/Event-Stream;q=0.5");
        assertThat(client.head().headers()).containsEntry("content-type", "text/event-stream");
        return client;
    }

    private String publish(String topic, String message) throws IOException {
        try (Client publisher = Protocol.HTTP1.connect(server)) {
            return publisher.exchange("POST", "/im/comet/" + topic, message).body();
        }
    }

    private static void assertNext(Client stream, String event) throws IOException {
        assertThat(stream.read(event.length())).isEqualTo(event);
    }
}
