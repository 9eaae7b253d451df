/** The steps of an HTTP request in the server's own classes, each beside the usual way. */
@NullMarked
package loopmark.jmh.http;

import org.jspecify.annotations.NullMarked;
