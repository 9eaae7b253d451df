/** The commands of mesh.jar and their flags. */
@NullMarked
package loopmark.mesh.cli;

import org.jspecify.annotations.NullMarked;
