/** Runs processes on other machines, and in network namespaces, through an agent at the far end of a pipe. */
@NullMarked
package loopmark.runner.remote;

import org.jspecify.annotations.NullMarked;
