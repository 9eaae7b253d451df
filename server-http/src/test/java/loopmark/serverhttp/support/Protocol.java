package loopmark.serverhttp.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import javax.net.ssl.SSLSocket;
import loopmark.core.server.Service;

/** Each way in which a client can reach the routes. */
public enum Protocol {
    HTTP1,
    HTTP1_TLS,
    H2C,
    H2C_UPGRADE,
    H2_TLS;

    public boolean isHttp2() {
        return this != HTTP1 && this != HTTP1_TLS;
    }

    public Client connect(Service server) throws IOException {
        return switch (this) {
            case HTTP1 -> Http1Client.connect(server.port());
            case HTTP1_TLS -> new Http1Client(negotiate(server, "http/1.1"));
            case H2C -> Http2Client.over(Sockets.plain(server.port()));
            case H2C_UPGRADE -> upgrade(server);
            case H2_TLS -> Http2Client.over(negotiate(server, "h2", "http/1.1"));
        };
    }

    private static Client upgrade(Service server) throws IOException {
        Client client = Http2Client.upgrade(server.port(), "GET", "/txt", "");
        client.response();
        return client;
    }

    private static SSLSocket negotiate(Service server, String... offered) throws IOException {
        SSLSocket socket = Sockets.tls(server.tlsPort(), offered);
        assertThat(socket.getApplicationProtocol()).isEqualTo(offered[0]);
        return socket;
    }
}
