/** The plain routes: fixed texts, echoes, sizes, statuses and waits. */
@NullMarked
package loopmark.serverhttp.routes;

import org.jspecify.annotations.NullMarked;
