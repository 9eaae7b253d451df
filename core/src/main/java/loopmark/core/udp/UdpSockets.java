package loopmark.core.udp;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.socket.DatagramChannel;
import io.netty.channel.uring.IoUringChannelOption;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import loopmark.core.cli.Failure;
import loopmark.core.transport.Transport;
import org.jspecify.annotations.Nullable;

/** Opens the UDP sockets of one event loop, and closes them. Its methods wait for that loop, so another thread calls them. */
public final class UdpSockets implements AutoCloseable {
    /** Datagrams read at one wake-up without batching: Netty's default, which a new read buffer would undo. */
    public static final int TEXTBOOK_READS = 16;

    // With GRO one read takes a whole joined packet, however short its datagrams are.
    private static final int JOINED_PACKET_BYTES = 65_536;
    // Room for the replies to the largest read, which io_uring sends only after all are written.
    private static final WriteBufferWaterMark BACKLOG = new WriteBufferWaterMark(4 << 20, 8 << 20);

    private final UdpConfig config;
    private final Bootstrap bootstrap;
    private final @Nullable BatchedReads batchedReads;
    private final List<DatagramChannel> opened = new ArrayList<>();
    private final Map<InetAddress, Integer> longestSegments = new HashMap<>();

    /** A datagram longer than {@code longestRead} is cut, but always to more than that, so that a handler can tell. */
    public UdpSockets(UdpConfig config, EventLoop loop, ByteBufAllocator allocator, int longestRead) {
        this.config = config;
        bootstrap = new Bootstrap()
                .group(loop)
                .channel(config.transport().datagramChannel())
                .option(ChannelOption.ALLOCATOR, allocator)
                .option(ChannelOption.AUTO_READ, false)
                .option(ChannelOption.WRITE_BUFFER_WATER_MARK, BACKLOG);
        if (config.gro()) {
            bootstrap.option(EpollChannelOption.UDP_GRO, true);
        }
        int readBytes = config.gro() ? JOINED_PACKET_BYTES : longestRead + 1;
        if (config.batching() == Batching.OFF) {
            batchedReads = null;
            bootstrap.option(
                    ChannelOption.RECVBUF_ALLOCATOR,
                    new FixedRecvByteBufAllocator(readBytes).maxMessagesPerRead(TEXTBOOK_READS));
        } else {
            batchedReads = new BatchedReads(readBytes);
            bootstrap.option(ChannelOption.RECVBUF_ALLOCATOR, batchedReads);
            bootstrap.option(slotSize(config.transport()), batchedReads.slotBytes());
        }
    }

    private static ChannelOption<Integer> slotSize(Transport transport) {
        return transport == Transport.EPOLL
                ? EpollChannelOption.MAX_DATAGRAM_PAYLOAD_SIZE
                : IoUringChannelOption.MAX_DATAGRAM_PAYLOAD_SIZE;
    }

    /** A new socket, to be bound or connected, which reads nothing before {@link #startReading}. */
    public DatagramChannel open() {
        ChannelFuture registered =
                bootstrap.handler(new ChannelInboundHandlerAdapter()).register().awaitUninterruptibly();
        if (!registered.isSuccess()) {
            throw new Failure(
                    "cannot open a UDP socket (" + Failure.reason(registered.cause())
                            + "); use fewer, or raise the limit with ulimit -n",
                    registered.cause());
        }
        DatagramChannel socket = (DatagramChannel) registered.channel();
        socket.pipeline().removeFirst();
        opened.add(socket);
        SocketBuffers.request(socket, config.bufferBytes());
        return socket;
    }

    /** The way out of a socket that has its address. */
    public Outbox outbox(DatagramChannel socket, Outbox.Losses losses) {
        if (config.batching() == Batching.OFF) {
            return new TextbookOutbox(socket, losses);
        }
        int longestSegment = config.batching() == Batching.GSO
                ? longestSegments.computeIfAbsent(socket.localAddress().getAddress(), Datagrams::longestUnfragmented)
                : 0;
        return new BatchingOutbox(socket, longestSegment, losses);
    }

    /** Any thread may call this one. */
    public static void startReading(DatagramChannel socket, ChannelHandler handler) {
        socket.eventLoop().execute(() -> {
            socket.pipeline().addLast(handler);
            socket.config().setAutoRead(true);
        });
    }

    @Override
    public void close() {
        opened.stream().map(DatagramChannel::close).toList().forEach(ChannelFuture::awaitUninterruptibly);
        if (batchedReads != null) {
            batchedReads.close();
        }
    }
}
