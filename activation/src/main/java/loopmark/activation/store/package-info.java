/** What activation asks of its two stores, and the stores that live in memory. */
@NullMarked
package loopmark.activation.store;

import org.jspecify.annotations.NullMarked;
