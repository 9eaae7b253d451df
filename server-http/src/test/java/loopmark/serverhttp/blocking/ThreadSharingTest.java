package loopmark.serverhttp.blocking;

import static loopmark.serverhttp.support.Http1Client.wire;
import static loopmark.serverhttp.support.Http1Client.wireGet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import loopmark.core.cli.UsageError;
import loopmark.core.server.Service;
import loopmark.serverhttp.support.Admin;
import loopmark.serverhttp.support.Client;
import loopmark.serverhttp.support.Http1Client;
import loopmark.serverhttp.support.Response;
import loopmark.serverhttp.support.Servers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How connections take turns when there are more of them than threads. */
class ThreadSharingTest {
    @Test
    void aConnectionStaysUntilAnotherWaitsAndThenEndsWithoutAReset() throws IOException {
        try (Service server = Servers.start("--io-model single-thread --yield-after 10m");
                Http1Client first = Http1Client.connect(server.port())) {
            assertThat(first.get("/txt").headers()).doesNotContainKey("connection");
            assertThat(first.get("/txt").headers()).doesNotContainKey("connection");
            try (Client second = Http1Client.connect(server.port())) {
                second.request("GET", "/rest/hello", "");
                Admin.of(server).await(Admin.OPEN, 2);

                first.send(wireGet("/bytes/20000") + wire("POST", "/", "never read".repeat(50_000)));

                Response last = first.response();
                assertThat(last.header("connection")).isEqualTo("close");
                assertThat(last.body().length()).isEqualTo(20_000);
                first.expectEnd();
                first.close();
                assertThat(second.response().headers()).doesNotContainKey("connection");
            }
        }
    }

    @Test
    void onlyAsManyMakeWayAsAreWaiting() throws IOException {
        try (Service server = Servers.start("--io-model thread-pool --pool-size 2 --yield-after 10m");
                Client first = Http1Client.connect(server.port());
                Client second = Http1Client.connect(server.port());
                Client third = Http1Client.connect(server.port())) {
            Admin.of(server).await(Admin.OPEN, 3);

            assertThat(first.get("/txt").header("connection")).isEqualTo("close");
            assertThat(second.get("/txt").headers()).doesNotContainKey("connection");
            first.close();
            assertThat(third.get("/txt").headers()).doesNotContainKey("connection");
        }
    }

    @Test
    void silentConnectionsStarveNoOne() throws IOException {
        try (Service server = Servers.start("--io-model single-thread --yield-after 50ms");
                Http1Client holder = Http1Client.connect(server.port());
                Http1Client queued = Http1Client.connect(server.port());
                Client client = Http1Client.connect(server.port())) {
            assertThat(client.get("/txt").status()).isEqualTo(200);
            holder.expectEnd();
            queued.expectEnd();
        }
    }

    @Test
    void theSleepIsOnTheConnectionsThreadAndRoutesThatNeedALoopSaySo() throws IOException {
        try (Service server = Servers.start("--io-model thread-per-connection");
                Client client = Http1Client.connect(server.port())) {
            assertThat(server.settings())
                    .containsEntry("blockingWork", "inline")
                    .containsEntry("transport", "blocking");
            for (String path : new String[] {"/ws", "/comet/t", "/auth/gw/active"}) {
                assertThat(client.exchange("POST", path, "{}").body()).contains("--io-model netty");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--tls-port 0", "--transport nio", "--reuse-port", "--tcp-quickack"})
    void aSwitchThatWouldBeIgnoredIsRefused(String flag) {
        assertThatThrownBy(() -> Servers.start("--io-model thread-pool " + flag))
                .isInstanceOf(UsageError.class)
                .hasMessageContaining("--io-model netty");
    }
}
