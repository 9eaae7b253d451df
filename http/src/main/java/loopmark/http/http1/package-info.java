/** HTTP/1.0 and HTTP/1.1: reply ordering, with the tuned and the stock codec beneath it. */
@NullMarked
package loopmark.http.http1;

import org.jspecify.annotations.NullMarked;
