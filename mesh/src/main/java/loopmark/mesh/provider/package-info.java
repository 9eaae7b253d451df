/** The provider agent, which feeds one Dubbo provider. */
@NullMarked
package loopmark.mesh.provider;

import org.jspecify.annotations.NullMarked;
