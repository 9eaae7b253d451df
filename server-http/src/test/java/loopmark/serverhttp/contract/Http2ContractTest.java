package loopmark.serverhttp.contract;

import static io.netty.handler.codec.http2.Http2CodecUtil.DEFAULT_WINDOW_SIZE;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http2.Http2Error;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import loopmark.core.server.Service;
import loopmark.serverhttp.support.Bytes;
import loopmark.serverhttp.support.Client;
import loopmark.serverhttp.support.Http1Client;
import loopmark.serverhttp.support.Http2Client;
import loopmark.serverhttp.support.Http2Client.Stream;
import loopmark.serverhttp.support.Servers;
import loopmark.serverhttp.support.Sockets;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.FieldSource;

/** Streams, flow control and the ways into HTTP/2, on both codecs. */
@ParameterizedClass(name = "{0}")
@FieldSource("loopmark.serverhttp.support.Servers#CODECS")
class Http2ContractTest {
    @RegisterExtension
    static final Servers servers = new Servers();

    private final Service server;
    private final Http2Client client;

    Http2ContractTest(String codec) throws IOException {
        server = servers.with(codec + " --tls-port 0");
        client = Http2Client.over(Sockets.plain(server.port()));
    }

    @AfterEach
    void disconnect() throws IOException {
        client.close();
    }

    @Test
    void aWaitingStreamHoldsUpNoOther() throws IOException {
        Stream waiting = client.open("GET", "/delay/60s", true);

        assertThat(client.get("/rest/hello").body()).isEqualTo("Hello World");
        assertThat(waiting.ended).isFalse();
    }

    @Test
    void aBodyStopsAtTheWindowAndGoesOnWhenItOpens() throws IOException {
        client.stopRefillingWindows();
        client.grantConnection(1_000_000);
        Stream download = client.open("GET", "/bytes/200000", true);
        client.readUntil(() -> download.body.length() == DEFAULT_WINDOW_SIZE);

        assertThat(client.get("/rest/hello").body()).isEqualTo("Hello World");
        client.grant(download, 7);
        client.readUntil(() -> download.body.length() == DEFAULT_WINDOW_SIZE + 7);
        client.grant(download, 200_000);
        assertThat(client.finish(download).body().length()).isEqualTo(200_000);
    }

    @Test
    void aSmallReplyAlsoWaitsForTheConnectionsWindow() throws IOException {
        client.stopRefillingWindows();
        client.get("/bytes/" + (DEFAULT_WINDOW_SIZE - 5));
        Stream small = client.open("GET", "/rest/hello", true);
        client.ping();

        client.grantConnection(6);
        assertThat(client.finish(small).body()).isEqualTo("Hello World");
    }

    @Test
    void interleavedUploadsStayApart() throws IOException {
        List<Stream> uploads = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            uploads.add(client.open("POST", "/", false));
        }
        for (boolean last : new boolean[] {false, true}) {
            for (Stream upload : uploads) {
                client.send(upload, Bytes.noise(5000 + upload.id), last);
            }
        }
        for (Stream upload : uploads) {
            assertThat(client.finish(upload).body())
                    .isEqualTo(Bytes.noise(5000 + upload.id).repeat(2));
        }
    }

    @Test
    void trailersEndARequest() throws IOException {
        Stream upload = client.open("POST", "/", false);
        client.send(upload, "body", false);
        client.sendTrailers(upload, "x-sum: 1");

        assertThat(client.finish(upload).body()).isEqualTo("body");
    }

    @Test
    void continueComesBeforeTheBody() throws IOException {
        Stream upload = client.open("POST", "/", false, "expect: 100-continue");
        client.readUntil(() -> upload.headers != null);

        assertThat(upload.response().status()).isEqualTo(100);
        client.send(upload, "body", true);
        assertThat(client.finish(upload).body()).isEqualTo("body");
    }

    @Test
    void cancelledStreamsLeaveTheConnectionUsable() throws IOException {
        Stream upload = client.open("POST", "/", false);
        client.send(upload, "never finished", false);
        client.cancel(upload);
        client.cancel(client.open("GET", "/delay/1ms", true));
        client.cancel(client.open("GET", "/block/1ms", true));
        client.cancel(client.open("GET", "/bytes/1GiB", true));

        assertThat(client.get("/delay/20ms").body()).isEqualTo("Hello World");
    }

    @Test
    void aMalformedRequestFailsOnlyItsStream() throws IOException {
        Stream pathless = client.open(List.of(":method: GET", ":scheme: http"), true);
        Stream tooShort = client.open("POST", "/", false, "content-length: 10");
        client.send(tooShort, "short", true);

        for (Stream stream : List.of(pathless, tooShort)) {
            client.readUntil(() -> stream.ended);
            if (stream.headers == null) {
                assertThat(stream.reset).isEqualTo(Http2Error.PROTOCOL_ERROR);
            } else {
                assertThat(stream.response().status()).isEqualTo(400);
            }
        }
        assertThat(client.get("/txt").status()).isEqualTo(200);
    }

    @Test
    void theRequestThatUpgradesIsAnsweredInHttp2() throws IOException {
        try (Client get = Http2Client.upgrade(server.port(), "GET", "/", "");
                Client post = Http2Client.upgrade(server.port(), "POST", "/", "carried over")) {
            assertThat(get.response().body()).isEqualTo("Hello World - via HTTP/2");
            assertThat(post.response().body()).isEqualTo("carried over");
        }
    }

    @Test
    void thePrefaceMayArriveByteByByte() throws IOException {
        try (Http1Client raw = Http1Client.connect(server.port())) {
            raw.trickle("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");

            assertThat(raw.read(4)).as("length and type of a SETTINGS frame").endsWith("\u0004");
        }
    }

    @Test
    void tlsWithoutAlpnSpeaksHttp1() throws IOException {
        try (Client plain = new Http1Client(Sockets.tls(server.tlsPort()))) {
            assertThat(plain.get("/").body()).isEqualTo("Hello World - via HTTP/1.1");
        }
    }
}
