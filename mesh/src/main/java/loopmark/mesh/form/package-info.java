/** The form in which a call arrives over HTTP. */
@NullMarked
package loopmark.mesh.form;

import org.jspecify.annotations.NullMarked;
