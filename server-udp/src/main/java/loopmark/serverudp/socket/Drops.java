package loopmark.serverudp.socket;

import java.util.concurrent.atomic.LongAdder;
import loopmark.core.cli.Failure;
import loopmark.core.metrics.Metrics;
import loopmark.core.udp.Outbox;
import loopmark.core.udp.UdpContract;

/** Counts each request that the server read and did not answer, under its reason. Any loop may call it. */
final class Drops implements Outbox.Losses {
    private final Metrics metrics;
    private final LongAdder backedUp;
    private final String tooLargeExplanation;

    Drops(Metrics metrics, int maxDatagram) {
        this.metrics = metrics;
        // Listed from the start: a client tells "none" from "not counted" by their presence.
        UdpContract.DROP_KINDS.forEach(metrics::errors);
        backedUp = metrics.errors(UdpContract.BACKED_UP);
        tooLargeExplanation = "dropping datagrams longer than --max-datagram " + maxDatagram;
    }

    void tooLarge() {
        metrics.error(UdpContract.TOO_LARGE, tooLargeExplanation);
    }

    @Override
    public void backedUp(int datagrams) {
        metrics.error(UdpContract.BACKED_UP, "dropping replies: the network takes them more slowly than they are made");
        backedUp.add(datagrams - 1L);
    }

    @Override
    public void failed(Throwable cause) {
        metrics.error(UdpContract.SEND_FAILED, "cannot send a reply: " + Failure.reason(cause));
    }
}
