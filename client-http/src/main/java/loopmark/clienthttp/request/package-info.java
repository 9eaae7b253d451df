/** What is sent, and what a right reply looks like. */
@NullMarked
package loopmark.clienthttp.request;

import org.jspecify.annotations.NullMarked;
