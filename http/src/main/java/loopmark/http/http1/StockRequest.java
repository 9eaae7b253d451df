package loopmark.http.http1;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.concurrent.EventExecutor;
import java.util.List;
import java.util.Map;
import loopmark.http.route.Request;
import loopmark.http.route.Version;
import org.jspecify.annotations.Nullable;

/** A request that Netty's decoder has read. */
public final class StockRequest extends Request {
    private final HttpRequest head;
    private final ByteBuf body;

    public StockRequest(EventExecutor loop, HttpRequest head, ByteBuf body) {
        super(loop);
        this.head = head;
        this.body = body;
        boolean http10 = head.protocolVersion().equals(HttpVersion.HTTP_1_0);
        setLine(head.method(), head.uri(), http10 ? Version.HTTP_1_0 : Version.HTTP_1_1);
    }

    @Override
    public List<Map.Entry<String, String>> headers() {
        return head.headers().entries();
    }

    @Override
    public @Nullable String header(CharSequence name) {
        return head.headers().get(name);
    }

    @Override
    public ByteBuf body() {
        return body;
    }

    @Override
    public boolean canUpgrade() {
        return version() == Version.HTTP_1_1
                && head.headers().contains(HttpHeaderNames.UPGRADE)
                && head.headers().containsValue(HttpHeaderNames.CONNECTION, HttpHeaderValues.UPGRADE, true);
    }
}
