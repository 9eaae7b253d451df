/** The WebSocket echo endpoints. */
@NullMarked
package loopmark.serverhttp.websocket;

import org.jspecify.annotations.NullMarked;
