package loopmark.http.http2;

import java.util.ArrayDeque;
import loopmark.http.connection.Limits;
import loopmark.http.connection.Stopwatch;

/** One connection's stream resets: which we sent lately, and whether they have become a flood. */
final class Resets {
    private final ArrayDeque<Integer> sent = new ArrayDeque<>(0);
    private final Stopwatch period = new Stopwatch();
    private int inPeriod;

    void noteSent(int stream) {
        if (sent.size() == 2 * Limits.UNANSWERED) {
            sent.remove();
        }
        sent.add(stream);
        count();
    }

    /** Frames that crossed our reset on the wire are no mistake of the client's. */
    boolean wasSent(int stream) {
        return sent.contains(stream);
    }

    void count() {
        if (!period.isRunning() || period.exceeds(Http2.RESETS_PERIOD, System.nanoTime())) {
            period.restart();
            inPeriod = 0;
        }
        inPeriod++;
    }

    boolean isFlood() {
        return inPeriod > Http2.MOST_RESETS;
    }
}
