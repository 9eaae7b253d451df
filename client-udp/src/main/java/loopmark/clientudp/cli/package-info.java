/** The UDP client's command line. */
@NullMarked
package loopmark.clientudp.cli;

import org.jspecify.annotations.NullMarked;
