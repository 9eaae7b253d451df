/** Devices in MongoDB, through the reactive-streams driver. */
@NullMarked
package loopmark.activation.mongo;

import org.jspecify.annotations.NullMarked;
