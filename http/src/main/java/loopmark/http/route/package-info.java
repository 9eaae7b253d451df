/** Requests, answers and the router: all that a route sees, whatever the protocol. */
@NullMarked
package loopmark.http.route;

import org.jspecify.annotations.NullMarked;
