package loopmark.mesh.call;

import io.netty.channel.EventLoop;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/** {@code --loops separate}: each call crosses from {@code home} to the loop that owns the connections, and back. */
record OtherLoopCaller(EventLoop home, EventLoop other, Caller next) implements Caller {
    @Override
    public void call(Call call, Consumer<Result> done) {
        try {
            other.execute(() -> next.call(call, result -> home.execute(() -> done.accept(result))));
        } catch (RejectedExecutionException stopped) {
            Caller.refuse(call, done, Result.STOPPING);
        }
    }
}
