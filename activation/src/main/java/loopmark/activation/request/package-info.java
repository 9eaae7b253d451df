/** Reads and checks the JSON of the two calls. */
@NullMarked
package loopmark.activation.request;

import org.jspecify.annotations.NullMarked;
