/** One log line per request, written by log4j2 on the caller's thread or through the Disruptor. */
@NullMarked
package loopmark.core.log;

import org.jspecify.annotations.NullMarked;
