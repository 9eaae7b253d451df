/** Waiting for an exact time. */
@NullMarked
package loopmark.core.time;

import org.jspecify.annotations.NullMarked;
