/** Compares two saved runs. */
@NullMarked
package loopmark.runner.compare;

import org.jspecify.annotations.NullMarked;
