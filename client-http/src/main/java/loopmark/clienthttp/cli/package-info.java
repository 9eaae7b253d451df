/** The command line of client-http. */
@NullMarked
package loopmark.clienthttp.cli;

import org.jspecify.annotations.NullMarked;
