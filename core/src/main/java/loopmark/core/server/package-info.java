/** Starting and stopping a server: common flags, the ready line, the admin port. */
@NullMarked
package loopmark.core.server;

import org.jspecify.annotations.NullMarked;
