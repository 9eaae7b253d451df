/** What the building blocks cost: a channel write, a map, a log line. */
@NullMarked
package loopmark.jmh.basics;

import org.jspecify.annotations.NullMarked;
