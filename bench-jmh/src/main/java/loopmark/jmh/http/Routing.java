package loopmark.jmh.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import loopmark.http.route.Answer;
import loopmark.http.route.Reply;
import loopmark.http.route.ReplyHead;
import loopmark.http.route.Request;
import loopmark.http.route.Route;
import loopmark.http.route.Router;
import loopmark.http.route.Version;
import loopmark.jmh.harness.Defaults;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/** Finding the route of a request, over a dozen paths that are asked for in turn. */
public class Routing extends Defaults {
    private static final List<String> PATHS = List.of(
            "/",
            "/rest/hello",
            "/txt",
            "/json",
            "/echo",
            "/bytes",
            "/status",
            "/delay",
            "/block",
            "/auth/gw/active",
            "/auth/gw/verify",
            "/ws");
    private static final Reply FOUND = ReplyHead.OK_TEXT.reply("found");
    private static final Route NOT_FOUND = request -> Reply.error(404, "no such path");

    private final Map<String, Map<HttpMethod, Route>> byPath = new HashMap<>();
    private final Request[] requests = PATHS.stream().map(Get::new).toArray(Request[]::new);
    private Router router;
    private int next;

    private static final class Get extends Request {
        Get(String target) {
            super(ImmediateEventExecutor.INSTANCE);
            setLine(HttpMethod.GET, target, Version.HTTP_1_1);
        }

        @Override
        public List<Map.Entry<String, String>> headers() {
            return List.of();
        }

        @Override
        public ByteBuf body() {
            return Unpooled.EMPTY_BUFFER;
        }
    }

    @Setup
    public void addRoutes() {
        Route route = request -> FOUND;
        Router.Builder routes = Router.builder("");
        for (String path : PATHS) {
            routes.get(path, route);
            byPath.put(path, Map.of(HttpMethod.GET, route));
        }
        router = routes.build();
    }

    /** A map needs the path as a String, which is new, and so not yet hashed, for each request. */
    @Benchmark
    public Answer hashMap() {
        Request request = nextRequest();
        return byPath.getOrDefault(request.path().toString(), Map.of())
                .getOrDefault(request.method(), NOT_FOUND)
                .handle(request);
    }

    @Benchmark
    public Answer router() {
        return router.handle(nextRequest());
    }

    private Request nextRequest() {
        next = next + 1 == requests.length ? 0 : next + 1;
        return requests[next];
    }
}
