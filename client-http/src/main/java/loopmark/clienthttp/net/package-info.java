/** Reaching the server: its URL, TLS, source addresses, and what can go wrong on the way. */
@NullMarked
package loopmark.clienthttp.net;

import org.jspecify.annotations.NullMarked;
