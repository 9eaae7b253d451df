package loopmark.peers.dubbo;

import java.net.InetSocketAddress;
import java.util.Map;
import org.apache.dubbo.common.profiler.ProfilerSwitch;
import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.config.bootstrap.DubboBootstrap;

/** Apache Dubbo with its protocol, codec and thread pool, and without what a provider behind an agent never uses. */
final class LeanDubbo {
    private static final Map<String, String> PROPERTIES = Map.of(
            "dubbo.application.logger",
            "jdk",
            "netty.epoll.enable",
            "true",
            "io.netty.leakDetection.level",
            "disabled",
            // Reflection in place of Unsafe, about which JDK 25 warns. Only exceptions are serialised that way.
            "com.caucho.hessian.unsafe",
            "false",
            // The provider's own hook stops Dubbo, and gives running calls this many milliseconds.
            "dubbo.shutdownHook.listenIgnore",
            "true",
            "dubbo.service.shutdown.wait",
            "2000",
            // Otherwise Dubbo writes cache files into the home folder.
            "dubbo.mapping.cache.enable",
            "false");

    private final DubboBootstrap bootstrap;

    LeanDubbo(InetSocketAddress address, int threads, int ioThreads) {
        PROPERTIES.forEach(System.getProperties()::putIfAbsent);
        ProfilerSwitch.disableSimpleProfiler();
        bootstrap = DubboBootstrap.getInstance()
                .application(application())
                .registry(new RegistryConfig(RegistryConfig.NO_AVAILABLE))
                .protocol(protocol(address, threads, ioThreads));
    }

    /** Adds a service, whose settings can change until the start. */
    <T> ServiceConfig<T> export(Class<T> type, T implementation) {
        ServiceConfig<T> service = new ServiceConfig<>();
        service.setInterface(type);
        service.setRef(implementation);
        service.setScope("remote");
        service.setFilter("-default");
        bootstrap.service(service);
        return service;
    }

    void start() {
        bootstrap.start();
    }

    void stop() {
        bootstrap.stop();
    }

    private static ApplicationConfig application() {
        ApplicationConfig application = new ApplicationConfig("dubbo-provider");
        application.setQosEnable(false);
        application.setRegisterMode("interface");
        application.setEnableFileCache(false);
        // A full pool is routine here; it must not write a thread dump.
        application.setDumpEnable(false);
        return application;
    }

    private static ProtocolConfig protocol(InetSocketAddress address, int threads, int ioThreads) {
        ProtocolConfig protocol = new ProtocolConfig("dubbo", address.getPort());
        protocol.setServer(ExactHostTransporter.EXTENSION);
        protocol.setParameters(
                Map.of(ExactHostTransporter.HOST_PARAMETER, address.getAddress().getHostAddress()));
        protocol.setSerialization("hessian2");
        protocol.setThreadpool("fixed");
        protocol.setThreads(threads);
        protocol.setIothreads(ioThreads);
        // Only calls go to the pool: a new connection must not need a free thread.
        protocol.setDispatcher("message");
        return protocol;
    }
}
