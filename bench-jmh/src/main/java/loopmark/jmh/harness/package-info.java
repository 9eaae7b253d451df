/** The jar's entry point, and the settings that every benchmark starts from. */
@NullMarked
package loopmark.jmh.harness;

import org.jspecify.annotations.NullMarked;
