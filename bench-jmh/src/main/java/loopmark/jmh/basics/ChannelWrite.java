package loopmark.jmh.basics;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.TimeUnit;
import loopmark.jmh.harness.Defaults;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Writing one reply to a real loopback socket, whose event loop is the benchmark's thread. The same thread reads the
 * replies at the other end, once for each batch and alike in every benchmark.
 */
@OperationsPerInvocation(ChannelWrite.BATCH)
public class ChannelWrite extends Defaults {
    static final int BATCH = 16;
    private static final int REPLY_BYTES = 128;

    private final ByteBuffer received = ByteBuffer.allocateDirect(BATCH * REPLY_BYTES);
    private ByteBuf reply;
    private ManualIoEventLoop loop;
    private Channel channel;
    private SocketChannel peer;

    @Setup(Level.Iteration)
    public void connect() throws IOException {
        try (ServerSocketChannel listener = ServerSocketChannel.open()) {
            listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            peer = SocketChannel.open(listener.getLocalAddress());
            channel = new NioSocketChannel(listener.accept());
        }
        loop = new ManualIoEventLoop(Thread.currentThread(), NioIoHandler.newFactory());
        channel.unsafe().register(loop, channel.newPromise());
        loop.runNow();
        reply = Unpooled.directBuffer(REPLY_BYTES).writeZero(REPLY_BYTES);
    }

    @TearDown(Level.Iteration)
    public void disconnect() throws IOException {
        channel.close();
        peer.close();
        reply.release();
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
        while (!loop.isTerminated()) {
            loop.runNow();
        }
    }

    @Benchmark
    public int listenerFlushEach() throws IOException {
        for (int i = 0; i < BATCH; i++) {
            channel.writeAndFlush(reply.retainedDuplicate()).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
        }
        return receive();
    }

    @Benchmark
    public int voidPromiseFlushEach() throws IOException {
        for (int i = 0; i < BATCH; i++) {
            channel.writeAndFlush(reply.retainedDuplicate(), channel.voidPromise());
        }
        return receive();
    }

    @Benchmark
    public int listenerFlushBatch() throws IOException {
        for (int i = 0; i < BATCH; i++) {
            channel.write(reply.retainedDuplicate()).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
        }
        channel.flush();
        return receive();
    }

    @Benchmark
    public int voidPromiseFlushBatch() throws IOException {
        for (int i = 0; i < BATCH; i++) {
            channel.write(reply.retainedDuplicate(), channel.voidPromise());
        }
        channel.flush();
        return receive();
    }

    private int receive() throws IOException {
        received.clear();
        while (received.hasRemaining()) {
            if (peer.read(received) < 0) {
                throw new EOFException("the channel has closed");
            }
        }
        return received.position();
    }
}
