/** What connections of every protocol share: their loop, limits, timeouts and way of closing. */
@NullMarked
package loopmark.http.connection;

import org.jspecify.annotations.NullMarked;
