package loopmark.clienthttp.hold;

import loopmark.clienthttp.http1.RequestEncoder;
import loopmark.clienthttp.request.RequestHead;
import loopmark.clienthttp.websocket.Handshake;

/** Makes the connections of one {@link HoldKind}, which share their encoded requests. */
interface Breed {
    int LONGEST_WEBSOCKET_MESSAGE = 64 * 1024;

    Held create(Herd herd, int number);

    static Breed of(HoldKind kind, RequestHead head) {
        return switch (kind) {
            case IDLE -> {
                RequestEncoder request = new RequestEncoder(head);
                yield (herd, number) -> new HeldIdle(herd, number, request);
            }
            case LONG_POLL -> {
                RequestEncoder greeting =
                        new RequestEncoder(new RequestHead("HEAD", head.target().withPath("/"), head.headers()));
                RequestEncoder poll = new RequestEncoder(head);
                yield (herd, number) -> new HeldLongPoll(herd, number, greeting, poll);
            }
            case EVENT_STREAM -> {
                RequestEncoder subscription = new RequestEncoder(head.withDefault("Accept", "text/event-stream"));
                yield (herd, number) -> new HeldEventStream(herd, number, subscription);
            }
            case WEBSOCKET -> {
                Handshake handshake = new Handshake(head, LONGEST_WEBSOCKET_MESSAGE);
                yield (herd, number) -> new HeldWebSocket(herd, number, handshake);
            }
        };
    }
}
