package loopmark.serverudp.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetSocketAddress;
import loopmark.core.udp.Outbox;
import loopmark.core.udp.SeqReader;
import loopmark.core.udp.UdpContract;

/** Count mode as it is first written: a new string for each reply. */
public final class TextbookCountResponder implements Responder {
    private final SeqReader seq = new SeqReader();
    private final Outbox outbox;
    private long count;

    public TextbookCountResponder(Outbox outbox) {
        this.outbox = outbox;
    }

    @Override
    public void respond(byte[] request, int length, InetSocketAddress sender) {
        count++;
        String reply = seq.read(request, length)
                ? UdpContract.COUNT_REPLY + count + UdpContract.SEQ_MEMBER + seq.text() + "}"
                : UdpContract.COUNT_REPLY + count + "}";
        byte[] bytes = reply.getBytes(UTF_8);
        outbox.send(bytes, bytes.length, sender);
    }
}
