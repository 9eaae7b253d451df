/** Holding many connections open, and proving that they are alive. */
@NullMarked
package loopmark.clienthttp.hold;

import org.jspecify.annotations.NullMarked;
