package loopmark.serverhttp.blocking;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import loopmark.serverhttp.routes.VirtualThreads;

/** The threads of one I/O model, and whether a connection is waiting for one. */
final class Workers implements AutoCloseable {
    private static final int UNLIMITED = Integer.MAX_VALUE;

    private final ExecutorService executor;
    private final int threads;
    /** Connections that have a thread or wait for one, without those that are already closing. */
    private final AtomicInteger claims = new AtomicInteger();

    private Workers(ExecutorService executor, int threads) {
        this.executor = executor;
        this.threads = threads;
    }

    static Workers of(IoModel model, int poolSize) {
        AtomicInteger made = new AtomicInteger();
        // Plain threads: Netty's would each grow caches that pay off only on an event loop.
        ThreadFactory factory = task -> new Thread(task, "connection-" + made.incrementAndGet());
        return switch (model) {
            case SINGLE_THREAD -> new Workers(Executors.newSingleThreadExecutor(factory), 1);
            case THREAD_POOL -> new Workers(Executors.newFixedThreadPool(poolSize, factory), poolSize);
            // With no time to live, a thread ends with its connection.
            case THREAD_PER_CONNECTION ->
                new Workers(
                        new ThreadPoolExecutor(0, UNLIMITED, 0, SECONDS, new SynchronousQueue<>(), factory), UNLIMITED);
            case VIRTUAL_THREADS -> new Workers(VirtualThreads.executor("--io-model virtual-threads"), UNLIMITED);
            case NETTY -> throw new IllegalArgumentException("not a blocking model: " + model);
        };
    }

    /** The queue holds open connections only, so --max-connections and the limit on descriptors bound it. */
    void execute(Runnable connection) {
        executor.execute(connection);
    }

    void claim() {
        claims.incrementAndGet();
    }

    void unclaim() {
        claims.decrementAndGet();
    }

    /** Gives up a claim if another connection is waiting, so that only as many make way as are waiting. */
    boolean unclaimIfWanted() {
        for (int now = claims.get(); now > threads; now = claims.get()) {
            if (claims.compareAndSet(now, now - 1)) {
                return true;
            }
        }
        return false;
    }

    boolean isLimited() {
        return threads != UNLIMITED;
    }

    boolean isAnyoneWaiting() {
        return claims.get() > threads;
    }

    @Override
    public void close() {
        executor.shutdownNow();
    }
}
