package loopmark.core.transport;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler.Sharable;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.uring.IoUringChannelOption;
import loopmark.core.cli.UsageError;
import picocli.CommandLine.Option;

/** The TCP switches, as a picocli mixin. */
public final class TcpOptions {
    @Option(
            names = "--tcp-nodelay",
            negatable = true,
            defaultValue = "true",
            fallbackValue = "true",
            description = "Send small writes at once (default: on).")
    private boolean noDelay = true;

    @Option(
            names = "--tcp-quickack",
            negatable = true,
            description = "Acknowledge at once, for a system call per read; epoll and io_uring (default: off).")
    private boolean quickAck;

    @Option(names = "--reuse-port", description = "Give each event loop its own listening socket (SO_REUSEPORT).")
    private boolean reusePort;

    public boolean noDelay() {
        return noDelay;
    }

    public boolean quickAck() {
        return quickAck;
    }

    public boolean reusePort() {
        return reusePort;
    }

    /** Refuses a switch that {@code transport} would silently ignore. */
    public void check(Transport transport) {
        if (quickAck && transport != Transport.EPOLL && transport != Transport.IO_URING) {
            throw new UsageError("--tcp-quickack needs --transport epoll or io_uring, not " + transport);
        }
    }

    /** Applies the switches to an accepted or outgoing connection. */
    public void apply(Channel channel, Transport transport) {
        // Netty turns it on for every socket; asking again would cost a system call per connection.
        if (!noDelay) {
            channel.config().setOption(ChannelOption.TCP_NODELAY, false);
        }
        if (quickAck) {
            channel.pipeline().addFirst(transport == Transport.EPOLL ? QuickAck.EPOLL : QuickAck.IO_URING);
        }
    }

    /** Linux forgets TCP_QUICKACK as soon as it sees a dialogue, so it is set again after each read. */
    @Sharable
    private static final class QuickAck extends ChannelInboundHandlerAdapter {
        static final QuickAck EPOLL = new QuickAck(EpollChannelOption.TCP_QUICKACK);
        static final QuickAck IO_URING = new QuickAck(IoUringChannelOption.TCP_QUICKACK);

        private final ChannelOption<Boolean> option;

        QuickAck(ChannelOption<Boolean> option) {
            this.option = option;
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext ctx) {
            ctx.fireChannelReadComplete();
            if (ctx.channel().isActive()) {
                ctx.channel().config().setOption(option, true);
            }
        }
    }
}
