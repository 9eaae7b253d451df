package loopmark.core.metrics;

import java.util.Map;

/** A server's counters, as JMX shows them. */
public interface CountersMXBean {
    long getRequests();

    long getConnectionsOpen();

    long getConnectionsAccepted();

    Map<String, Long> getErrors();
}
