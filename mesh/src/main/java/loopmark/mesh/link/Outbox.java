package loopmark.mesh.link;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import loopmark.core.transport.Flush;
import org.jspecify.annotations.Nullable;

/**
 * The frames on their way out of one channel; only its loop touches it. A batch is one buffer, sent when the loop has
 * handled all its ready sockets. That saves a buffer and a system call per frame, and delays a frame by the rest of
 * that turn.
 */
public final class Outbox {
    private static final int BATCH_BYTES = 4096;

    private final Channel channel;
    private final Flush flush;
    private final Runnable sendTask = this::send;
    private @Nullable ByteBuf batch;
    private boolean sendScheduled;

    public Outbox(Channel channel, Flush flush) {
        this.channel = channel;
        this.flush = flush;
    }

    /** The buffer to which one frame of about {@code size} bytes is appended, before {@link #commit}. */
    public ByteBuf begin(int size) {
        assert channel.eventLoop().inEventLoop();
        if (batch != null && batch.writableBytes() < size) {
            writeBatch();
        }
        if (batch == null) {
            batch = channel.alloc().ioBuffer(flush == Flush.BATCH ? Math.max(size, BATCH_BYTES) : size);
        }
        return batch;
    }

    public void commit() {
        if (flush == Flush.EACH) {
            send();
        } else if (!sendScheduled) {
            sendScheduled = true;
            channel.eventLoop().execute(sendTask);
        }
    }

    /** False while the peer is too far behind in reading. */
    public boolean hasRoom() {
        return channel.isWritable();
    }

    private void send() {
        sendScheduled = false;
        writeBatch();
        channel.flush();
    }

    private void writeBatch() {
        ByteBuf full = batch;
        batch = null;
        if (full != null) {
            channel.write(full, channel.voidPromise());
        }
    }
}
