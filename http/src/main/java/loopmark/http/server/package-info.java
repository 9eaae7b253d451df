/** An HTTP server on Netty, its flags, and TLS. */
@NullMarked
package loopmark.http.server;

import org.jspecify.annotations.NullMarked;
