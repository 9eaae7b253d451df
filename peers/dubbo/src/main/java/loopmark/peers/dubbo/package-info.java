/** A real Apache Dubbo provider, for the mesh to stand in front of. */
@NullMarked
package loopmark.peers.dubbo;

import org.jspecify.annotations.NullMarked;
