package loopmark.core.udp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.unix.SegmentedDatagramPacket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OutboxTest implements Outbox.Losses {
    private static final InetSocketAddress A = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
    private static final InetSocketAddress B = new InetSocketAddress(InetAddress.getLoopbackAddress(), 2);
    private static final int LONGEST_SEGMENT = 1452;

    private final EmbeddedChannel channel = new EmbeddedChannel();
    private final Outbox outbox = new BatchingOutbox(channel, LONGEST_SEGMENT, this);
    private int backedUp;
    private int failed;

    @Override
    public void backedUp(int datagrams) {
        backedUp += datagrams;
    }

    @Override
    public void failed(Throwable cause) {
        failed++;
    }

    @AfterEach
    void close() {
        channel.finishAndReleaseAll();
    }

    @Test
    void aRunEndsAtAChangeOfRecipientOrLength() {
        send(outbox, A, "a1", "a2");
        send(outbox, B, "b1", "b2", "b33", "b44", "b5");
        outbox.flush();

        assertThat(contents()).containsExactly("1:a1a2/2", "2:b1b2/2", "2:b33b44/3", "2:b5");
    }

    @Test
    void aRunEndsAt64Segments() {
        assertThat(packetSizes(130, 10)).containsExactly(640, 640, 20);
    }

    @Test
    void aRunEndsAt65507Bytes() {
        assertThat(packetSizes(48, 1400)).containsExactly(46 * 1400, 2 * 1400);
    }

    @Test
    void emptyAndOverMtuDatagramsGoSingly() {
        assertThat(packetSizes(3, 0)).containsExactly(0, 0, 0);
        assertThat(packetSizes(2, LONGEST_SEGMENT)).containsExactly(2 * LONGEST_SEGMENT);
        assertThat(packetSizes(2, LONGEST_SEGMENT + 1)).containsExactly(LONGEST_SEGMENT + 1, LONGEST_SEGMENT + 1);
    }

    @Test
    void withoutGsoNothingIsJoinedAndNothingLeavesBeforeTheFlush() {
        Outbox mmsg = new BatchingOutbox(channel, 0, this);
        send(mmsg, A, "a1", "a2");
        assertThat(contents()).isEmpty();

        mmsg.flush();
        assertThat(contents()).containsExactly("1:a1", "1:a2");
    }

    @Test
    void aRunThatTheRouteRefusesIsSentAgainSingly() {
        refuse(packet -> packet instanceof SegmentedDatagramPacket);
        send(outbox, B, "b1");
        send(outbox, A, "a1", "a2", "a3");
        outbox.flush();

        assertThat(contents()).containsExactly("2:b1", "1:a1", "1:a2", "1:a3");
        assertThat(failed).isZero();
    }

    @Test
    void eachDatagramThatCannotBeSentIsCounted() {
        refuse(packet -> packet.recipient().equals(A));
        send(outbox, A, "a1", "a2", "a3");
        send(outbox, B, "b1");
        outbox.flush();
        send(new TextbookOutbox(channel, this), A, "a4");

        assertThat(contents()).containsExactly("2:b1");
        assertThat(failed).isEqualTo(4);
    }

    @Test
    void aSocketThatIsBackedUpIsGivenNoMore() {
        channel.unsafe().outboundBuffer().setUserDefinedWritability(1, false);
        send(outbox, A, "a1", "a2", "a3");
        outbox.flush();
        send(new TextbookOutbox(channel, this), A, "a4");

        assertThat(contents()).isEmpty();
        assertThat(backedUp).isEqualTo(4);
    }

    private static void send(Outbox outbox, InetSocketAddress recipient, String... datagrams) {
        for (String datagram : datagrams) {
            outbox.send(datagram.getBytes(US_ASCII), datagram.length(), recipient);
        }
    }

    private void refuse(Predicate<DatagramPacket> refused) {
        channel.pipeline().addLast(new ChannelOutboundHandlerAdapter() {
            @Override
            public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
                DatagramPacket packet = (DatagramPacket) message;
                if (refused.test(packet)) {
                    packet.release();
                    promise.setFailure(new IOException("Invalid argument"));
                } else {
                    ctx.write(packet, promise);
                }
            }
        });
    }

    /** Each packet as port:content, and /segment size if it is joined. */
    private List<String> contents() {
        List<String> packets = new ArrayList<>();
        for (DatagramPacket packet = channel.readOutbound(); packet != null; packet = channel.readOutbound()) {
            String joined = packet instanceof SegmentedDatagramPacket run ? "/" + run.segmentSize() : "";
            packets.add(packet.recipient().getPort() + ":" + packet.content().toString(US_ASCII) + joined);
            packet.release();
        }
        return packets;
    }

    private List<Integer> packetSizes(int datagrams, int length) {
        for (int i = 0; i < datagrams; i++) {
            outbox.send(new byte[length], length, A);
        }
        outbox.flush();
        return contents().stream()
                .map(packet -> packet.replaceAll("^\\d:|/\\d+$", "").length())
                .toList();
    }
}
