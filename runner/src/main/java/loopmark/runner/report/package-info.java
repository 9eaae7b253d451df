/** Draws saved results for a terminal, a spreadsheet, Markdown and a browser. */
@NullMarked
package loopmark.runner.report;

import org.jspecify.annotations.NullMarked;
