/** The UDP server's command line. */
@NullMarked
package loopmark.serverudp.cli;

import org.jspecify.annotations.NullMarked;
