/** Device activation over HTTP. */
@NullMarked
package loopmark.serverhttp.activation;

import org.jspecify.annotations.NullMarked;
