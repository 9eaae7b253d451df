/** Sending requests over a set of connections, whatever their protocol. */
@NullMarked
package loopmark.clienthttp.load;

import org.jspecify.annotations.NullMarked;
