package loopmark.runner.scenario;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * A server that the runner did not start.
 *
 * @param pid its process on this machine, for CPU and memory
 * @param admin the base URL of its Prometheus metrics
 */
public record RunningServer(
        URI url, @Nullable Long pid, @Nullable String admin) {}
