package loopmark.core.udp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringTokenizer;

/** The kernel's counters for each UDP socket of this network namespace, at one moment. */
public record SocketTable(List<Row> rows) {
    /** Where Linux keeps the tables. */
    public static final Path PROC_NET = Path.of("/proc/net");

    // sl  local_address rem_address   st tx_queue:rx_queue tr:when retrnsmt uid timeout inode ref pointer drops
    private static final int LOCAL = 1;
    private static final int REMOTE = 2;
    private static final int QUEUES = 4;
    private static final int INODE = 9;
    private static final int DROPS = 12;

    /**
     * One socket.
     *
     * @param queuedBytes the memory that its unread datagrams take, the kernel's bookkeeping included
     * @param drops packets discarded since it was opened, nearly always for want of room
     */
    public record Row(InetSocketAddress local, boolean connected, long inode, long queuedBytes, long drops) {}

    /** Reads {@code udp} and {@code udp6} in {@code folder}; empty on a system that has no such tables. */
    public static Optional<SocketTable> read(Path folder) {
        try {
            Path ipv6 = folder.resolve("udp6");
            String text = Files.readString(folder.resolve("udp"), US_ASCII)
                    + (Files.exists(ipv6) ? Files.readString(ipv6, US_ASCII) : "");
            return Optional.of(parse(text));
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    static SocketTable parse(String text) {
        // The kernel may repeat a row when sockets come and go during the reading.
        Map<Long, Row> byInode = new LinkedHashMap<>();
        text.lines().forEach(line -> parseRow(line).ifPresent(row -> byInode.put(row.inode(), row)));
        return new SocketTable(List.copyOf(byInode.values()));
    }

    /** The sockets that take datagrams for {@code address}: those bound to it or, failing that, to a wildcard. */
    public List<Row> listeningOn(InetSocketAddress address) {
        List<Row> onPort = rows.stream()
                .filter(row -> !row.connected() && row.local().getPort() == address.getPort())
                .toList();
        List<Row> exact =
                onPort.stream().filter(row -> row.local().equals(address)).toList();
        return exact.isEmpty()
                ? onPort.stream()
                        .filter(row -> row.local().getAddress().isAnyLocalAddress())
                        .toList()
                : exact;
    }

    private static Optional<Row> parseRow(String line) {
        List<String> fields = new ArrayList<>();
        for (StringTokenizer words = new StringTokenizer(line); words.hasMoreTokens(); ) {
            fields.add(words.nextToken());
        }
        if (fields.size() <= DROPS) {
            return Optional.empty();
        }
        try {
            return Optional.of(new Row(
                    address(fields.get(LOCAL)),
                    afterColon(fields.get(REMOTE)) != 0,
                    Long.parseLong(fields.get(INODE)),
                    afterColon(fields.get(QUEUES)),
                    Long.parseUnsignedLong(fields.get(DROPS))));
        } catch (IllegalArgumentException | UnknownHostException heading) {
            return Optional.empty();
        }
    }

    // An address is printed as 32-bit words in the machine's byte order: 127.0.0.1:5683 is 0100007F:1633 on x86.
    private static InetSocketAddress address(String field) throws UnknownHostException {
        int digits = Math.max(0, field.indexOf(':'));
        ByteBuffer bytes = ByteBuffer.allocate(digits / 2).order(ByteOrder.nativeOrder());
        for (int word = 0; word + 8 <= digits; word += 8) {
            bytes.putInt(HexFormat.fromHexDigits(field, word, word + 8));
        }
        return new InetSocketAddress(InetAddress.getByAddress(bytes.array()), (int) afterColon(field));
    }

    private static long afterColon(String field) {
        return HexFormat.fromHexDigitsToLong(field, field.indexOf(':') + 1, field.length());
    }
}
