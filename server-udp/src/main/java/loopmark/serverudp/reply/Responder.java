package loopmark.serverudp.reply;

import java.net.InetSocketAddress;

/** Answers the datagrams of one socket, on its event loop. */
@FunctionalInterface
public interface Responder {
    /** The request is the first {@code length} bytes, which are valid only during the call. */
    void respond(byte[] request, int length, InetSocketAddress sender);
}
