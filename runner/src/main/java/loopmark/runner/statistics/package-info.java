/** Intervals from few, noisy rounds. */
@NullMarked
package loopmark.runner.statistics;

import org.jspecify.annotations.NullMarked;
