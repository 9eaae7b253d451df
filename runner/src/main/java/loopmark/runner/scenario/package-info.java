/** Reads scenario and suite files, and reports their mistakes by file and line. */
@NullMarked
package loopmark.runner.scenario;

import org.jspecify.annotations.NullMarked;
