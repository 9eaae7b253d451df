package loopmark.activation.redis;

import io.lettuce.core.resource.EventLoopGroupProvider;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.EventExecutorGroup;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.util.concurrent.TimeUnit;
import loopmark.core.transport.EventLoops;

/** Lends Lettuce event loops that it must not stop. */
record BorrowedLoops(EventLoops loops) implements EventLoopGroupProvider {
    @Override
    @SuppressWarnings("unchecked") // Lettuce names a class of Netty 4.1's groups, and uses the result as any group
    public <T extends EventLoopGroup> T allocate(Class<T> type) {
        return (T) loops.group();
    }

    @Override
    public int threadPoolSize() {
        return loops.each().size();
    }

    @Override
    public Future<Boolean> release(EventExecutorGroup group, long quietPeriod, long timeout, TimeUnit unit) {
        return shutdown(quietPeriod, timeout, unit);
    }

    @Override
    public Future<Boolean> shutdown(long quietPeriod, long timeout, TimeUnit unit) {
        return ImmediateEventExecutor.INSTANCE.newSucceededFuture(true);
    }
}
