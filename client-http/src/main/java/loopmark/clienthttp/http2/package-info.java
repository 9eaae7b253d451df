/** HTTP/2, on frames. */
@NullMarked
package loopmark.clienthttp.http2;

import org.jspecify.annotations.NullMarked;
