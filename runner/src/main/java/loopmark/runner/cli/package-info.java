/** The {@code loopmark} command, and its {@code run} and {@code list}. */
@NullMarked
package loopmark.runner.cli;

import org.jspecify.annotations.NullMarked;
