/** What both load clients share: their flags, pacing, counting and result. */
@NullMarked
package loopmark.core.load;

import org.jspecify.annotations.NullMarked;
