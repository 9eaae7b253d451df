/** What the UDP server and client share: batched reads and writes, socket buffers, kernel counters, the messages. */
@NullMarked
package loopmark.core.udp;

import org.jspecify.annotations.NullMarked;
