/** Draws flame graphs of the measured JVMs with async-profiler, from a round that does not count. */
@NullMarked
package loopmark.runner.profile;

import org.jspecify.annotations.NullMarked;
