package loopmark.http.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.util.concurrent.EventExecutor;
import java.util.List;
import java.util.Map;
import loopmark.http.connection.Limits;
import loopmark.http.route.Request;

/**
 * The one request object of a loop, and the array that its heads are parsed in. Copying a read into an array costs a
 * few nanoseconds, and saves a ByteBuf's checks on every byte.
 */
public final class TunedRequest extends Request {
    /** A longer head is left to the stock codec. */
    static final int WINDOW = 16 * 1024;

    final byte[] window = new byte[WINDOW];
    final HeadParser head;

    private ByteBuf source = Unpooled.EMPTY_BUFFER;
    private int headEnd;
    private int bodyIndex;

    public TunedRequest(EventExecutor loop, Limits limits) {
        super(loop);
        head = new HeadParser(limits);
    }

    /** Becomes the request whose head was parsed last, and whose body lies in {@code in}. */
    void bind(int headEndInWindow, ByteBuf in, int bodyIndexInBuffer) {
        setLine(head.method(), window, head.targetFrom(), head.targetTo(), head.version());
        headEnd = headEndInWindow;
        source = in;
        bodyIndex = bodyIndexInBuffer;
    }

    @Override
    public List<Map.Entry<String, String>> headers() {
        return new String(window, head.headersFrom(), headEnd - head.headersFrom(), ISO_8859_1)
                .lines()
                .filter(line -> !line.isEmpty())
                .map(line -> {
                    int colon = line.indexOf(':');
                    return Map.entry(
                            line.substring(0, colon), line.substring(colon + 1).trim());
                })
                .toList();
    }

    @Override
    public ByteBuf body() {
        return source.slice(bodyIndex, head.contentLength());
    }
}
