/** Turns rounds into answers: what differs, what was the limit, and whether the numbers can be trusted. */
@NullMarked
package loopmark.runner.verdict;

import org.jspecify.annotations.NullMarked;
