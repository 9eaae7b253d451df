package loopmark.core.udp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.net.InetSocketAddress;
import java.nio.ByteOrder;
import java.nio.file.Path;
import loopmark.core.cli.HostPort;
import loopmark.core.udp.SocketTable.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SocketTableTest {
    private static final String TABLES = """
               sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode ref pointer drops
              1: 0100007F:1633 00000000:0000 07 00000000:00000A00 00:00000000 00000000     0        0 11 2 0000000000000000 7
              1: 0100007F:1633 00000000:0000 07 00000000:00000A00 00:00000000 00000000     0        0 11 2 0000000000000000 7
              2: 0100007F:1633 0100007F:9C40 01 00000000:00000000 00:00000000 00000000     0        0 12 2 0000000000000000 1
              3: 00000000:1633 00000000:0000 07 00000000:00000000 00:00000000 00000000     0        0 13 2 0000000000000000 2
              4: 0000000000000000FFFF00000100007F:1633 00000000000000000000000000000000:0000 07 00000000:00000000 00:00000000 00000000 0 0 14 2 0 4000000000
              5: 00000000000000000000000001000000:1633 00000000000000000000000000000000:0000 07 00000000:00000000 00:00000000 00000000 0 0 15 2 0 5
              6: nonsense
            """;

    @Test
    void findsTheSocketsThatTakeAnAddress() {
        assumeTrue(ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN), "the sample is little-endian");
        SocketTable table = SocketTable.parse(TABLES);

        assertThat(table.listeningOn(address("127.0.0.1:5683")))
                .extracting(Row::inode, Row::queuedBytes, Row::drops)
                .containsExactly(tuple(11L, 2560L, 7L), tuple(14L, 0L, 4_000_000_000L));
        assertThat(table.listeningOn(address("[::1]:5683")))
                .extracting(Row::inode)
                .containsExactly(15L);
        assertThat(table.listeningOn(address("127.0.0.2:5683")))
                .extracting(Row::inode)
                .containsExactly(13L);
        assertThat(table.listeningOn(address("127.0.0.1:5684"))).isEmpty();
    }

    @Test
    void aSystemWithoutTheTablesHasNoReading(@TempDir Path empty) {
        assertThat(SocketTable.read(empty)).isEmpty();
    }

    private static InetSocketAddress address(String text) {
        return HostPort.parse(text).resolve();
    }
}
