package loopmark.clientudp.load;

import org.jspecify.annotations.Nullable;

/** What one event loop saw besides right replies. The loop writes it; others read it once that loop is done. */
final class Counts {
    long duplicates;
    long reordered;
    long late;
    long wrongReplies;
    long notSent;
    long refused;
    double busyShare;
    boolean gaveUp;

    @Nullable
    String socketError;

    void add(Counts other) {
        duplicates += other.duplicates;
        reordered += other.reordered;
        late += other.late;
        wrongReplies += other.wrongReplies;
        notSent += other.notSent;
        refused += other.refused;
        busyShare = Math.max(busyShare, other.busyShare);
        gaveUp |= other.gaveUp;
        socketError = socketError == null ? other.socketError : socketError;
    }
}
