/** The same routes on blocking sockets, with a thread for each connection that is being served. */
@NullMarked
package loopmark.serverhttp.blocking;

import org.jspecify.annotations.NullMarked;
