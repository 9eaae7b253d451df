package loopmark.serverudp.reply;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.net.InetSocketAddress;
import java.util.Arrays;
import loopmark.core.udp.Datagrams;
import loopmark.core.udp.DecimalCounter;
import loopmark.core.udp.Outbox;
import loopmark.core.udp.SeqReader;
import loopmark.core.udp.UdpContract;

/** Count mode without a string or an allocation: each reply is the one before it, with its two numbers changed. */
public final class CountResponder implements Responder {
    private static final byte[] START = UdpContract.COUNT_REPLY.getBytes(US_ASCII);
    private static final byte[] SEQ = UdpContract.SEQ_MEMBER.getBytes(US_ASCII);
    // A seq may be nearly as long as a datagram.
    private static final int LONGEST_REPLY = Datagrams.MAX_BYTES + 128;

    private final byte[] reply = Arrays.copyOf(START, LONGEST_REPLY);
    private final DecimalCounter count = new DecimalCounter(reply, START.length);
    private final SeqReader seq = new SeqReader();
    private final Outbox outbox;

    public CountResponder(Outbox outbox) {
        this.outbox = outbox;
    }

    @Override
    public void respond(byte[] request, int length, InetSocketAddress sender) {
        int end = count.increment();
        if (seq.read(request, length)) {
            System.arraycopy(SEQ, 0, reply, end, SEQ.length);
            end = seq.copyTo(reply, end + SEQ.length);
        }
        reply[end] = '}';
        outbox.send(reply, end + 1, sender);
    }
}
