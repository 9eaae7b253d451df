/** The consumer agent, which spreads calls over provider agents. */
@NullMarked
package loopmark.mesh.consumer;

import org.jspecify.annotations.NullMarked;
