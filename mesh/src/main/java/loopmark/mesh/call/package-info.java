/** A call, its result, and the threads that it passes through. */
@NullMarked
package loopmark.mesh.call;

import org.jspecify.annotations.NullMarked;
