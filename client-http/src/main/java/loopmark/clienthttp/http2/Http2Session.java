package loopmark.clienthttp.http2;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http2.AbstractHttp2ConnectionHandlerBuilder;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2ConnectionDecoder;
import io.netty.handler.codec.http2.Http2ConnectionEncoder;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.util.Objects;
import loopmark.clienthttp.load.Exchange;
import loopmark.clienthttp.load.Lane;
import loopmark.clienthttp.load.Session;
import loopmark.clienthttp.net.Fault;
import loopmark.clienthttp.request.Workload;
import loopmark.core.cli.Failure;
import org.jspecify.annotations.Nullable;

/** One HTTP/2 connection: a stream for each request, without a child channel. */
final class Http2Session extends Http2ConnectionHandler implements Session {
    // So large that the client's flow control is never what a benchmark measures. Bodies are not kept.
    private static final int WINDOW = 1 << 30;
    private static final int LAST_STREAM_ID = Integer.MAX_VALUE - 2;

    private final Lane lane;
    private final Http2Headers headers;
    private final int wantedStreams;
    private final Replies replies;
    private @Nullable ChannelHandlerContext context;
    private int announcedLength;

    private Http2Session(
            Builder builder, Http2ConnectionDecoder decoder, Http2ConnectionEncoder encoder, Http2Settings settings) {
        super(decoder, encoder, settings);
        lane = builder.lane;
        headers = builder.headers;
        wantedStreams = builder.streams;
        replies = new Replies(lane, this::serverHasSettings);
        decoder.frameListener(replies);
    }

    /** The session owns {@code headers}. */
    static Http2Session create(Lane lane, Http2Headers headers, int streams) {
        return new Builder(lane, headers, streams).build();
    }

    @Override
    public void handlerAdded(ChannelHandlerContext added) throws Exception {
        context = added;
        super.handlerAdded(added);
    }

    @Override
    public boolean hasRoom() {
        return connection().local().canOpenStream();
    }

    @Override
    public void write(Exchange exchange, Workload workload) {
        ChannelHandlerContext out = Objects.requireNonNull(context);
        int stream = connection().local().incrementAndGetNextStreamId();
        if (stream >= LAST_STREAM_ID) {
            lane.retire();
        }
        replies.expect(stream, exchange);
        ByteBuf body = workload.body();
        int length = body.readableBytes();
        if (length != announcedLength) {
            announcedLength = length;
            headers.setInt(HttpHeaderNames.CONTENT_LENGTH, length);
        }
        // A stream's first headers are encoded during this call, so the object can serve the next request too.
        encoder().writeHeaders(out, stream, headers, 0, length == 0, out.newPromise());
        if (length > 0) {
            ByteBuf data = workload.isConstant()
                    ? body.duplicate()
                    : out.alloc().ioBuffer(length).writeBytes(body, 0, length);
            encoder().writeData(out, stream, data, 0, true, out.newPromise());
        }
    }

    @Override
    public void flush() {
        flush(Objects.requireNonNull(context));
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext in, Object event) throws Exception {
        if (event instanceof SslHandshakeCompletionEvent handshake && handshake.isSuccess()) {
            String agreed = in.pipeline().get(SslHandler.class).applicationProtocol();
            if (!ApplicationProtocolNames.HTTP_2.equals(agreed)) {
                lane.abort(Fault.protocol("the server does not offer HTTP/2 over TLS; use --protocol http1"));
            }
        }
        super.userEventTriggered(in, event);
    }

    @Override
    protected void onStreamError(
            ChannelHandlerContext in, boolean outbound, Throwable cause, Http2Exception.StreamException error) {
        replies.fail(error.streamId(), Fault.protocol(Failure.reason(error)));
        super.onStreamError(in, outbound, cause, error);
    }

    @Override
    protected void onConnectionError(
            ChannelHandlerContext in, boolean outbound, Throwable cause, @Nullable Http2Exception error) {
        lane.abort(error == null ? Fault.of(cause) : Fault.protocol("not valid HTTP/2: " + error.getMessage()));
        super.onConnectionError(in, outbound, cause, error);
    }

    private void serverHasSettings() throws Http2Exception {
        int allowed = connection().local().maxActiveStreams();
        if (allowed < wantedStreams) {
            lane.problem("the server allows " + allowed + " streams on a connection, not " + wantedStreams);
        }
        if (connection().local().lastStreamCreated() == 0) {
            var windows = decoder().flowController();
            int window = windows.initialWindowSize(connection().connectionStream());
            windows.incrementWindowSize(connection().connectionStream(), WINDOW - window);
        }
        lane.opened(this);
    }

    /** Netty's only way to make a connection handler with its defaults and its protections. */
    private static final class Builder extends AbstractHttp2ConnectionHandlerBuilder<Http2Session, Builder> {
        private final Lane lane;
        private final Http2Headers headers;
        private final int streams;

        Builder(Lane lane, Http2Headers headers, int streams) {
            this.lane = lane;
            this.headers = headers;
            this.streams = streams;
        }

        @Override
        protected Http2Session build() {
            server(false);
            gracefulShutdownTimeoutMillis(0);
            initialSettings(new Http2Settings()
                    .pushEnabled(false)
                    .initialWindowSize(WINDOW)
                    .maxHeaderListSize(8 * Http2CodecUtil.DEFAULT_HEADER_LIST_SIZE));
            return super.build();
        }

        @Override
        protected Http2Session build(
                Http2ConnectionDecoder decoder, Http2ConnectionEncoder encoder, Http2Settings settings) {
            return new Http2Session(this, decoder, encoder, settings);
        }
    }
}
