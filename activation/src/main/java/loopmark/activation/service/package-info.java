/** Activating and verifying devices: the two calls, their batching, deadlines and flags. */
@NullMarked
package loopmark.activation.service;

import org.jspecify.annotations.NullMarked;
