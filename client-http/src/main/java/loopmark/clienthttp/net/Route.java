package loopmark.clienthttp.net;

import java.net.InetAddress;
import java.util.List;

/**
 * The way to the server, as the user gave it.
 *
 * @param sources the addresses to connect from, in turn; empty to let the client choose
 */
public record Route(Target target, Tls tls, List<InetAddress> sources) {}
