/** The choice of transport, its event loops, and TCP listeners on them. */
@NullMarked
package loopmark.core.transport;

import org.jspecify.annotations.NullMarked;
