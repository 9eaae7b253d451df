/** Reads what on a host limits a benchmark, and says how to lift it; it changes nothing. */
@NullMarked
package loopmark.runner.doctor;

import org.jspecify.annotations.NullMarked;
