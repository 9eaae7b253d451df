package loopmark.peers.dubbo;

import java.net.InetSocketAddress;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.remoting.ChannelHandler;
import org.apache.dubbo.remoting.RemotingException;
import org.apache.dubbo.remoting.RemotingServer;
import org.apache.dubbo.remoting.transport.netty4.NettyServer;
import org.apache.dubbo.remoting.transport.netty4.NettyTransporter;

/** Dubbo's own Netty server on exactly the address asked for. Left alone, Dubbo turns loopback into every interface. */
public final class ExactHostTransporter extends NettyTransporter {
    /** Its name in META-INF/dubbo. */
    static final String EXTENSION = "exact-host";

    static final String HOST_PARAMETER = "exact.host";

    @Override
    public RemotingServer bind(URL url, ChannelHandler handler) throws RemotingException {
        return new NettyServer(url, handler) {
            // The superclass's constructor calls this, so it can use no field of its own.
            @Override
            public InetSocketAddress getBindAddress() {
                return new InetSocketAddress(
                        getUrl().getParameter(HOST_PARAMETER),
                        super.getBindAddress().getPort());
            }
        };
    }
}
