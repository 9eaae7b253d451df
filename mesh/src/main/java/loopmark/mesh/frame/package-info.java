/** The binary frames between two agents. */
@NullMarked
package loopmark.mesh.frame;

import org.jspecify.annotations.NullMarked;
