/** HTTP/2: one exchange per stream, with the tuned and the stock codec beneath it. */
@NullMarked
package loopmark.http.http2;

import org.jspecify.annotations.NullMarked;
