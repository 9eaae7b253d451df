package loopmark.serverhttp.contract;

import static loopmark.serverhttp.support.Http1Client.wire;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import loopmark.core.server.Service;
import loopmark.serverhttp.support.Http1Client;
import loopmark.serverhttp.support.Servers;
import loopmark.serverhttp.support.Sockets;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsClosingContractTest {
    @RegisterExtension
    static final Servers servers = new Servers();

    @ParameterizedTest(name = "--codec {0} --tls-provider {1}")
    @CsvSource({"tuned, openssl", "tuned, jdk", "stock, openssl", "stock, jdk"})
    void aClientThatSendsItsWholeBodyFirstStillReadsThe413(String codec, String provider) throws IOException {
        Service server = servers.with("--tls-port 0 --codec " + codec + " --tls-provider " + provider);
        // More than the sockets' buffers hold, so that the write fails unless the server goes on reading.
        String body = "x".repeat(16 << 20);

        try (Http1Client client = new Http1Client(Sockets.tls(server.tlsPort(), "http/1.1"))) {
            client.send(wire("POST", "/", body));

            assertThat(client.response().status()).isEqualTo(413);
            client.expectEnd();
        }
    }
}
