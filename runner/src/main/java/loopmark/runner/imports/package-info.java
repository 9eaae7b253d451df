/** Reads the text that wrk, wrk2, ab and h2load print. */
@NullMarked
package loopmark.runner.imports;

import org.jspecify.annotations.NullMarked;
