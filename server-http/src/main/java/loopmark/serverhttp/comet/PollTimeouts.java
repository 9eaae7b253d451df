package loopmark.serverhttp.comet;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Times out a loop's long polls. All wait equally long, so they expire in order of arrival and one timer serves them. */
final class PollTimeouts {
    /** Polls that expire within this of each other share a wake-up, and so may be that much late. */
    private static final long SLACK_NANOS = 10_000_000;

    private final EventExecutor loop;
    private final long timeoutNanos;
    private @Nullable LongPoll oldest;
    private @Nullable LongPoll newest;
    private boolean scheduled;

    PollTimeouts(EventExecutor loop, Duration timeout) {
        this.loop = loop;
        this.timeoutNanos = timeout.toNanos();
    }

    void add(LongPoll poll) {
        poll.sinceNanos = System.nanoTime();
        poll.older = newest;
        if (newest == null) {
            oldest = poll;
        } else {
            newest.newer = poll;
        }
        newest = poll;
        if (!scheduled) {
            expireIn(timeoutNanos);
        }
    }

    void remove(LongPoll poll) {
        if (poll.older == null) {
            oldest = poll.newer;
        } else {
            poll.older.newer = poll.newer;
        }
        if (poll.newer == null) {
            newest = poll.older;
        } else {
            poll.newer.older = poll.older;
        }
        poll.older = null;
        poll.newer = null;
    }

    private void expire() {
        scheduled = false;
        long now = System.nanoTime();
        while (oldest != null && now - oldest.sinceNanos >= timeoutNanos) {
            oldest.hurry();
        }
        if (oldest != null) {
            expireIn(timeoutNanos - (now - oldest.sinceNanos));
        }
    }

    private void expireIn(long nanos) {
        scheduled = true;
        loop.schedule(this::expire, Math.max(nanos, SLACK_NANOS), NANOSECONDS);
    }
}
