/** What every command line shares: exit codes, errors and values with units. */
@NullMarked
package loopmark.core.cli;

import org.jspecify.annotations.NullMarked;
