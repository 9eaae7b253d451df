/** A server's counters, for Prometheus and JMX. */
@NullMarked
package loopmark.core.metrics;

import org.jspecify.annotations.NullMarked;
