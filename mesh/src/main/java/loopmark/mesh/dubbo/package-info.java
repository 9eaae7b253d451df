/** The Dubbo protocol and hessian2, as far as a client of one-string methods needs them. */
@NullMarked
package loopmark.mesh.dubbo;

import org.jspecify.annotations.NullMarked;
