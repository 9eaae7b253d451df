/** What the tests of every module share: real programs, child processes and the leak check. */
@NullMarked
package loopmark.testkit;

import org.jspecify.annotations.NullMarked;
