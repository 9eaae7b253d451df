package loopmark.peers.dubbo;

import com.alibaba.dubbo.performance.demo.provider.IHelloService;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import loopmark.core.metrics.Metrics;

/** Holds one of Dubbo's threads for the whole delay, as a call to a database would. */
record HelloService(Duration delay, Metrics metrics) implements IHelloService {
    @Override
    public int hash(String text) {
        metrics.request();
        sleep(delay);
        return text.hashCode();
    }

    static void sleep(Duration time) {
        try {
            TimeUnit.NANOSECONDS.sleep(time.toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("the provider is stopping", e);
        }
    }
}
