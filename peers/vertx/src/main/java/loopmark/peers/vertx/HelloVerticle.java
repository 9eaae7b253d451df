package loopmark.peers.vertx;

import io.netty.handler.codec.DateFormatter;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.VerticleBase;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.SocketAddress;
import java.time.Instant;
import java.util.Date;
import java.util.List;

/** One event loop's servers. The body is encoded once, and the headers once a second, for the date. */
final class HelloVerticle extends VerticleBase {
    record Listener(SocketAddress address, HttpServerOptions options) {}

    private static final Buffer BODY = Buffer.buffer("Hello World");
    private static final CharSequence TYPE = HttpHeaders.createOptimized("text/plain");
    private static final CharSequence LENGTH = HttpHeaders.createOptimized(Integer.toString(BODY.length()));

    private final List<Listener> listeners;
    private List<Future<HttpServer>> servers = List.of();
    private MultiMap headers = currentHeaders();

    HelloVerticle(List<Listener> listeners) {
        this.listeners = listeners;
    }

    @Override
    public Future<?> start() {
        vertx.setPeriodic(1000, timer -> headers = currentHeaders());
        servers = listeners.stream()
                .map(listener -> vertx.createHttpServer(listener.options())
                        .requestHandler(this::answer)
                        .listen(listener.address()))
                .toList();
        return Future.all(servers);
    }

    /** In the order of the listeners, once started. */
    List<Integer> ports() {
        return servers.stream().map(server -> server.result().actualPort()).toList();
    }

    private void answer(HttpServerRequest request) {
        HttpServerResponse response = request.response();
        if (HttpMethod.GET.equals(request.method()) && "/rest/hello".equals(request.path())) {
            response.headers().setAll(headers);
            response.end(BODY);
        } else {
            response.setStatusCode(404).end();
        }
    }

    /** Immutable, which lets Vert.x keep their encoded bytes. */
    private static MultiMap currentHeaders() {
        return HttpHeaders.headers()
                .add(HttpHeaders.CONTENT_TYPE, TYPE)
                .add(HttpHeaders.DATE, HttpHeaders.createOptimized(DateFormatter.format(Date.from(Instant.now()))))
                .add(HttpHeaders.CONTENT_LENGTH, LENGTH)
                .copy(false);
    }
}
