/** HTTP/1.1 without an allocation: pre-encoded requests, and replies parsed where they lie. */
@NullMarked
package loopmark.clienthttp.http1;

import org.jspecify.annotations.NullMarked;
