package loopmark.clienthttp.http2;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameAdapter;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.util.AsciiString;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;
import java.util.Objects;
import loopmark.clienthttp.load.Exchange;
import loopmark.clienthttp.load.Lane;
import loopmark.clienthttp.net.Fault;

/** Matches the frames of one connection with its requests. */
final class Replies extends Http2FrameAdapter {
    /** Called for each SETTINGS frame, once it is in force. */
    interface SettingsListener {
        void run() throws Http2Exception;
    }

    private final Lane lane;
    private final SettingsListener onSettings;
    private final IntObjectMap<Exchange> byStream = new IntObjectHashMap<>();

    Replies(Lane lane, SettingsListener onSettings) {
        this.lane = lane;
        this.onSettings = onSettings;
    }

    void expect(int stream, Exchange exchange) {
        byStream.put(stream, exchange);
    }

    void fail(int stream, Fault fault) {
        Exchange exchange = byStream.remove(stream);
        if (exchange != null) {
            lane.failed(exchange, fault);
        }
    }

    @Override
    public void onSettingsRead(ChannelHandlerContext context, Http2Settings settings) throws Http2Exception {
        onSettings.run();
    }

    @Override
    public void onHeadersRead(
            ChannelHandlerContext context,
            int stream,
            Http2Headers headers,
            int dependency,
            short weight,
            boolean exclusive,
            int padding,
            boolean last)
            throws Http2Exception {
        Exchange exchange = byStream.get(stream);
        if (exchange == null) {
            return;
        }
        // Trailers have no status, and the final one replaces any interim one.
        if (headers.status() != null) {
            exchange.status(statusOf(stream, headers.status()));
        } else if (!exchange.hasStatus()) {
            throw Http2Exception.streamError(stream, Http2Error.PROTOCOL_ERROR, "a reply without a status");
        }
        if (last) {
            end(stream, exchange);
        }
    }

    @Override
    public int onDataRead(ChannelHandlerContext context, int stream, ByteBuf data, int padding, boolean last)
            throws Http2Exception {
        Exchange exchange = byStream.get(stream);
        if (exchange != null) {
            if (!exchange.hasStatus()) {
                throw Http2Exception.streamError(stream, Http2Error.PROTOCOL_ERROR, "a body before the status");
            }
            exchange.body(data, data.readerIndex(), data.readableBytes());
            if (last) {
                end(stream, exchange);
            }
        }
        return data.readableBytes() + padding;
    }

    @Override
    public void onRstStreamRead(ChannelHandlerContext context, int stream, long code) {
        if (code == Http2Error.REFUSED_STREAM.code()) {
            sendAgain(stream);
        } else {
            fail(stream, new Fault(Fault.Kind.RESET, "the server reset a stream with " + nameOf(code)));
        }
    }

    @Override
    public void onGoAwayRead(ChannelHandlerContext context, int lastProcessed, long code, ByteBuf debug) {
        if (code != Http2Error.NO_ERROR.code()) {
            lane.abort(Fault.protocol("the server ended the connection with " + nameOf(code)));
            return;
        }
        lane.retire();
        byStream.keySet().stream()
                .filter(stream -> stream > lastProcessed)
                .sorted()
                .toList()
                .forEach(this::sendAgain);
    }

    private void end(int stream, Exchange exchange) {
        byStream.remove(stream);
        lane.answered(exchange, System.nanoTime());
    }

    private void sendAgain(int stream) {
        Exchange exchange = byStream.remove(stream);
        if (exchange != null) {
            lane.sendAgain(exchange);
        }
    }

    private static int statusOf(int stream, CharSequence text) throws Http2Exception {
        try {
            int status = AsciiString.of(text).parseInt();
            if (status >= 100 && text.length() == 3) {
                return status;
            }
        } catch (NumberFormatException e) {
            throw Http2Exception.streamError(stream, Http2Error.PROTOCOL_ERROR, "the status is not a number");
        }
        throw Http2Exception.streamError(stream, Http2Error.PROTOCOL_ERROR, "the status is out of range");
    }

    private static Object nameOf(long code) {
        return Objects.requireNonNullElse(Http2Error.valueOf(code), "error " + code);
    }
}
