package loopmark.serverhttp.websocket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;

/** What the connections of one path share. */
final class Endpoint {
    /** Goes before each echo. */
    final byte[] prefix;

    final boolean takesBinary;
    final int maxMessage;
    final WebSocketDecoderConfig decoding;

    Endpoint(String prefix, boolean takesBinary, int maxMessage) {
        this.prefix = prefix.getBytes(UTF_8);
        this.takesBinary = takesBinary;
        this.maxMessage = maxMessage;
        decoding = WebSocketDecoderConfig.newBuilder()
                .maxFramePayloadLength(maxMessage)
                // Netty would close at once, and a reset could then destroy the frame that says why.
                .closeOnProtocolViolation(false)
                .build();
    }
}
