package loopmark.serverhttp.comet;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import loopmark.http.route.Reply;
import loopmark.http.route.ReplyHead;

/** One published message in both of its forms, encoded once and shared by every subscriber on every loop. */
final class Message {
    private static final ReplyHead HEAD =
            ReplyHead.OK_TEXT.noSniff().with(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE);

    final Reply reply;
    final byte[] event;

    Message(byte[] body) {
        reply = HEAD.reply(body);
        event = EventStreamFormat.event(body);
    }
}
