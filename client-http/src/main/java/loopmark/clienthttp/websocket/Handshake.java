package loopmark.clienthttp.websocket;

import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolConfig;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolHandler;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolHandler.ClientHandshakeStateEvent;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import loopmark.clienthttp.net.Target;
import loopmark.clienthttp.request.RequestHead;
import loopmark.core.cli.UsageError;

/** Turns a new connection into a WebSocket. The handler behind it gets whole text and binary messages. */
public final class Handshake {
    private static final int LONGEST_REFUSAL = 64 * 1024;
    // Netty insists on a deadline; the callers' own comes first.
    private static final Duration NEVER = Duration.ofDays(1);

    private final WebSocketClientProtocolConfig config;

    public Handshake(RequestHead head, int longestMessage) {
        HttpHeaders headers = new DefaultHttpHeaders().set(HttpHeaderNames.HOST, head.authority());
        head.headersButHost().forEach(header -> headers.add(header.name(), header.value()));
        config = WebSocketClientProtocolConfig.newBuilder()
                .webSocketUri(uriOf(head.target()))
                .customHeaders(headers)
                .generateOriginHeader(false)
                .maxFramePayloadLength(longestMessage)
                .sendCloseFrame(WebSocketCloseStatus.NORMAL_CLOSURE)
                .handshakeTimeoutMillis(NEVER.toMillis())
                .build();
    }

    public void install(ChannelPipeline pipeline) {
        pipeline.addLast(
                new HttpClientCodec(),
                new HttpObjectAggregator(LONGEST_REFUSAL),
                new WebSocketClientProtocolHandler(config),
                new WebSocketFrameAggregator(config.maxFramePayloadLength()));
    }

    /** Whether a user event says that messages may now be sent. */
    public static boolean isCompletedBy(Object event) {
        return event == ClientHandshakeStateEvent.HANDSHAKE_COMPLETE;
    }

    /** Netty takes only the path from it, as the Host header is given. */
    private static URI uriOf(Target target) {
        try {
            return new URI("ws://host" + target.path());
        } catch (URISyntaxException e) {
            throw new UsageError("the URL's path is not valid for a WebSocket: " + e.getReason());
        }
    }
}
