package loopmark.clientudp.ledger;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import loopmark.core.udp.SocketTable.Row;

/** Follows some sockets through the readings of the kernel's table. A socket that closes keeps the drops it had. */
final class SocketWatch {
    private final Map<Long, Long> dropsAtStart = new HashMap<>();
    private final Map<Long, Long> dropsSince = new HashMap<>();
    private long queuedBytes;
    private long peakBytes;

    SocketWatch(List<Row> atStart) {
        atStart.forEach(row -> dropsAtStart.put(row.inode(), row.drops()));
        update(atStart);
    }

    void update(List<Row> rows) {
        for (Row row : rows) {
            // The kernel's counter has 32 bits, and wraps.
            dropsSince.put(row.inode(), (row.drops() - dropsAtStart.getOrDefault(row.inode(), 0L)) & 0xFFFF_FFFFL);
        }
        queuedBytes = rows.stream().mapToLong(Row::queuedBytes).sum();
        peakBytes = Math.max(peakBytes, queuedBytes);
    }

    boolean sawAny() {
        return !dropsSince.isEmpty();
    }

    long drops() {
        return dropsSince.values().stream().mapToLong(Long::longValue).sum();
    }

    long queuedBytes() {
        return queuedBytes;
    }

    long peakBytes() {
        return peakBytes;
    }
}
