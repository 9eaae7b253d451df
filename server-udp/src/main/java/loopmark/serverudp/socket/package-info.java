/** The server's sockets: binding, reading, counting and stopping. */
@NullMarked
package loopmark.serverudp.socket;

import org.jspecify.annotations.NullMarked;
