package loopmark.core.udp;

import loopmark.core.transport.Transport;

/**
 * The effective settings of a program's UDP sockets; none is {@code auto}.
 *
 * @param bufferNamed whether the user asked for {@code bufferBytes}, and so must hear if it is not granted
 */
public record UdpConfig(Transport transport, Batching batching, boolean gro, int bufferBytes, boolean bufferNamed) {}
