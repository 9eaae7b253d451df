package loopmark.jmh.harness;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs benchmarks on the kind of thread that an event loop has. On any other, Netty's pools take a slower path. */
public final class NettyThreads extends ThreadPoolExecutor {
    /** JMH calls this by reflection. */
    public NettyThreads(int threads, String name) {
        super(threads, threads, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), new DefaultThreadFactory(name, true));
    }
}
