package loopmark.clienthttp.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetTest {
    @ParameterizedTest
    @CsvSource({
        "http://my_host,my_host:80,/",
        "HTTPS://localhost?q=1#top,localhost:443,/?q=1",
        "localhost:8080/a b/é%20,localhost:8080,/a%20b/%C3%A9%20",
        "wss://[::1]:9/ws,[::1]:9,/ws"
    })
    void readsUrlsAsPeopleWriteThem(String url, String server, String path) {
        assertThat(Target.parse(url).server()).hasToString(server);
        assertThat(Target.parse(url).path()).isEqualTo(path);
    }

    @Test
    void aLineBreakInAUrlCannotStartAHeader() {
        assertThat(Target.parse("http://localhost/a\r\nX: y").path()).isEqualTo("/a%0D%0AX:%20y");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void manyLoopbackConnectionsGetFurtherSourceAddresses() throws IOException {
        Sources loopback = new Sources(List.of(), InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
        Sources remote = new Sources(List.of(), InetAddress.getByAddress(new byte[] {10, 0, 0, 1}));

        assertThat(loopback.of(9_999)).isNull();
        assertThat(loopback.of(25_000).getHostString()).isEqualTo("127.0.0.3");
        assertThat(remote.of(25_000)).isNull();
    }

    @Test
    void namesTheLimitBehindAnError() {
        assertThat(Limit.behind(new RuntimeException(new IOException("socket() failed: Too many open files"))))
                .contains(Limit.CLIENT_DESCRIPTORS);
        assertThat(Limit.behind(new BindException("Cannot assign requested address")))
                .contains(Limit.PORTS);
        assertThat(Limit.behind(new IOException("Connection refused"))).isEmpty();
    }

    @Test
    void blamesSilenceOnConnectionTrackingOnlyWhenItsTableIsFull(@TempDir Path netfilter) throws IOException {
        assertThat(Limit.behindSilence(netfilter)).isEqualTo(Limit.BACKLOG);

        Files.writeString(netfilter.resolve("nf_conntrack_max"), "65536\n");
        Files.writeString(netfilter.resolve("nf_conntrack_count"), "100\n");
        assertThat(Limit.behindSilence(netfilter)).isEqualTo(Limit.BACKLOG);

        Files.writeString(netfilter.resolve("nf_conntrack_count"), "65530\n");
        assertThat(Limit.behindSilence(netfilter)).isEqualTo(Limit.CONNECTION_TRACKING);
    }
}
