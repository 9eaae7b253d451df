package loopmark.runner.driver;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Where the load goes.
 *
 * @param admin the server's admin port, if the load's host can reach it
 * @param trusted whether its certificate is taken unchecked
 */
public record Target(URI url, @Nullable String admin, boolean trusted) {}
