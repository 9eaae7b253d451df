/** What a run measured: the raw data that it collects, and the records of {@code results.json}. */
@NullMarked
package loopmark.runner.results;

import org.jspecify.annotations.NullMarked;
