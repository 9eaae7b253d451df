/** Sends requests in a window or at a rate, and matches replies to them. */
@NullMarked
package loopmark.clientudp.load;

import org.jspecify.annotations.NullMarked;
