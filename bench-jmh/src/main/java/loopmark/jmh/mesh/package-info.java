/** The steps of the mesh that are too small to see under load. */
@NullMarked
package loopmark.jmh.mesh;

import org.jspecify.annotations.NullMarked;
