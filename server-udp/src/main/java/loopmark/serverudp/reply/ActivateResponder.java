package loopmark.serverudp.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.util.concurrent.EventExecutor;
import java.net.InetSocketAddress;
import loopmark.activation.service.Activation;
import loopmark.core.udp.Outbox;
import loopmark.core.udp.SeqReader;
import loopmark.core.udp.UdpContract;

/** Answers with the body that HTTP would give, once the stores have. */
public final class ActivateResponder implements Responder {
    private final SeqReader seq = new SeqReader();
    private final Activation activation;
    private final EventExecutor loop;
    private final Outbox outbox;
    private boolean flushPlanned;

    public ActivateResponder(Activation activation, EventExecutor loop, Outbox outbox) {
        this.activation = activation;
        this.loop = loop;
        this.outbox = outbox;
    }

    @Override
    public void respond(byte[] request, int length, InetSocketAddress sender) {
        String ending = seq.read(request, length) ? UdpContract.SEQ_MEMBER + seq.text() + "}" : "}";
        ByteBuf json = Unpooled.wrappedBuffer(request, 0, length);
        try {
            activation.activate(json, loop, outcome -> reply(outcome.json(), ending, sender));
        } finally {
            json.release();
        }
    }

    private void reply(String object, String ending, InetSocketAddress recipient) {
        byte[] reply = (object.substring(0, object.lastIndexOf('}')) + ending).getBytes(UTF_8);
        outbox.send(reply, reply.length, recipient);
        // The stores answer in batches, outside any read. One flush behind the outcomes already queued serves them all.
        if (!flushPlanned) {
            flushPlanned = true;
            loop.execute(this::flush);
        }
    }

    private void flush() {
        flushPlanned = false;
        outbox.flush();
    }
}
