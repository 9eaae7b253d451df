/** Sends a scenario's load with wrk, ab, h2load or the project's clients, and reads what they report. */
@NullMarked
package loopmark.runner.driver;

import org.jspecify.annotations.NullMarked;
