package loopmark.clienthttp.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufUtil;
import java.util.Objects;
import java.util.function.DoubleFunction;
import loopmark.clienthttp.http1.Http1;
import loopmark.clienthttp.http2.Http2;
import loopmark.clienthttp.load.Plan;
import loopmark.clienthttp.load.Protocol;
import loopmark.clienthttp.net.Route;
import loopmark.clienthttp.request.FixedBody;
import loopmark.clienthttp.request.RequestHead;
import loopmark.clienthttp.request.Workload;
import loopmark.clienthttp.websocket.Handshake;
import loopmark.clienthttp.websocket.WebSocketEcho;
import loopmark.core.cli.UsageError;

/** Chooses the protocol and the workload that the flags ask for. */
final class Plans {
    private static final String DEFAULT_MESSAGE = "Hello World";
    private static final int ROOM_BEFORE_AN_ECHO = 64 * 1024;

    private record Traffic(Protocol protocol, DoubleFunction<Workload> workloads) {}

    private Plans() {}

    static Plan of(Route route, ConnectionOptions connection, RequestOptions request) {
        RequestHead head = request.head(route.target());
        Traffic traffic = route.target().isWebSocket() ? webSocket(head, request) : http(head, connection, request);
        return new Plan(
                route,
                traffic.protocol(),
                traffic.workloads(),
                request.isRightStatus(),
                connection.connections(),
                connection.depth(),
                connection.keepAlive());
    }

    private static Traffic http(RequestHead head, ConnectionOptions connection, RequestOptions request) {
        if (request.isBinary()) {
            throw new UsageError("--binary needs a ws or wss URL");
        }
        return new Traffic(
                connection.isHttp2() ? new Http2(head, connection.depth()) : new Http1(head, connection.keepAlive()),
                request.workloads());
    }

    private static Traffic webSocket(RequestHead head, RequestOptions request) {
        if (request.makesItsOwnBodies()) {
            throw new UsageError("--devices and --mesh need an http or https URL");
        }
        byte[] message = Objects.requireNonNullElse(request.body(), DEFAULT_MESSAGE.getBytes(US_ASCII));
        byte[] exactReply = request.expectedBody();
        byte[] reply = Objects.requireNonNullElse(exactReply, message);
        FixedBody workload = new FixedBody(message, reply);
        if (!request.isBinary() && !ByteBufUtil.isText(workload.body(), UTF_8)) {
            throw new UsageError("--body is not UTF-8, as a text message must be; add --binary");
        }
        Handshake handshake = new Handshake(head, reply.length + ROOM_BEFORE_AN_ECHO);
        int checkedTail = exactReply == null ? message.length : Integer.MAX_VALUE;
        return new Traffic(new WebSocketEcho(handshake, request.isBinary(), checkedTail), position -> workload);
    }
}
