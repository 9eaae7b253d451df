/** Writes requests and checks replies. */
@NullMarked
package loopmark.clientudp.message;

import org.jspecify.annotations.NullMarked;
