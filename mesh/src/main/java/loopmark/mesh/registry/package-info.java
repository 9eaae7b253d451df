/** Who provides which service, kept in etcd. */
@NullMarked
package loopmark.mesh.registry;

import org.jspecify.annotations.NullMarked;
