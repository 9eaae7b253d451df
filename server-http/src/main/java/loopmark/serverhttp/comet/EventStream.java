package loopmark.serverhttp.comet;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import java.util.ArrayDeque;
import java.util.Queue;
import loopmark.core.metrics.Metrics;
import loopmark.http.route.ReplyHead;
import loopmark.http.route.Streamed;
import org.jspecify.annotations.Nullable;

/** A stream of server-sent events. It queues the topic's shared arrays, never copies of them. */
final class EventStream extends Streamed {
    private static final ReplyHead HEAD = ReplyHead.of(200, "text/event-stream")
            .with(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
            // Or nginx would hold events back until its buffer is full.
            .with("x-accel-buffering", "no");

    private final Queue<byte[]> unsent = new ArrayDeque<>(1);
    private final long mostUnsentBytes;
    private final Metrics metrics;
    private @Nullable Topic topic;
    private long unsentBytes;
    private int sentOfFirst;

    EventStream(Topic topic, long mostUnsentBytes, Metrics metrics) {
        super(HEAD, UNKNOWN_LENGTH);
        this.topic = topic;
        this.mostUnsentBytes = mostUnsentBytes;
        this.metrics = metrics;
    }

    /** Queues the event, or drops a client that is too far behind: it never sees a gap. */
    boolean offer(byte[] event) {
        if (topic == null) {
            return false;
        }
        if (unsentBytes > mostUnsentBytes) {
            metrics.error("slow_subscriber");
            leave();
            abandon();
            return false;
        }
        unsent.add(event);
        unsentBytes += event.length;
        wake();
        return true;
    }

    @Override
    public @Nullable ByteBuf poll(int maxBytes) {
        byte[] first = unsent.peek();
        if (first == null) {
            return null;
        }
        int size = Math.min(maxBytes, first.length - sentOfFirst);
        ByteBuf piece = Unpooled.wrappedBuffer(first, sentOfFirst, size);
        unsentBytes -= size;
        sentOfFirst += size;
        if (sentOfFirst == first.length) {
            unsent.remove();
            sentOfFirst = 0;
        }
        return piece;
    }

    @Override
    public boolean finished() {
        return topic == null && unsent.isEmpty();
    }

    @Override
    public void hurry() {
        if (topic != null) {
            leave();
            wake();
        }
    }

    @Override
    protected void cancelled() {
        leave();
    }

    private void leave() {
        if (topic != null) {
            topic.remove(this);
            topic = null;
        }
    }
}
