/** Long polls and server-sent events, by topic. */
@NullMarked
package loopmark.serverhttp.comet;

import org.jspecify.annotations.NullMarked;
