/** WebSocket messages and their echoes. */
@NullMarked
package loopmark.clienthttp.websocket;

import org.jspecify.annotations.NullMarked;
