/** The HTTP reference server: its command line, and which routes it serves. */
@NullMarked
package loopmark.serverhttp;

import org.jspecify.annotations.NullMarked;
