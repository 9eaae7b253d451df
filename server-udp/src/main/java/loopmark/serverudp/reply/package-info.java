/** What each mode answers. */
@NullMarked
package loopmark.serverudp.reply;

import org.jspecify.annotations.NullMarked;
