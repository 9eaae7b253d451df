/** Puts each lost request down to a cause, from counters alone. */
@NullMarked
package loopmark.clientudp.ledger;

import org.jspecify.annotations.NullMarked;
