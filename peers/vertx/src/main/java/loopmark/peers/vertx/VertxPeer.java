package loopmark.peers.vertx;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.OpenSSLEngineOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.core.transport.Transport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import loopmark.core.cli.Failure;
import loopmark.core.cli.Program;
import loopmark.core.cli.UsageError;
import loopmark.peers.vertx.HelloVerticle.Listener;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Starts {@link HelloVerticle} on each event loop and prints a ready line. */
@Command(
        name = "vertx",
        description = "Vert.x, answering GET /rest/hello on HTTP/1.1, h2c and TLS, to be measured beside server-http.",
        showDefaultValues = true,
        footer = "%nExample:%n  java -jar vertx.jar --port 8080 --tls-port 8443 --threads 1")
public final class VertxPeer implements Callable<Integer> {
    // What the Vert.x team turns on for its own benchmark entries. A -D flag overrides any of them.
    private static final Map<String, String> FAST = Map.of(
            "vertx.disableMetrics", "true",
            "vertx.disableWebsockets", "true",
            "vertx.disableContextTimings", "true",
            "vertx.disableHttpHeadersValidation", "true",
            "vertx.cacheImmutableHttpResponseHeaders", "true",
            "vertx.internCommonHttpRequestHeadersToLowerCase", "true",
            "io.netty.buffer.checkBounds", "false",
            "io.netty.buffer.checkAccessible", "false",
            "io.netty.leakDetection.level", "disabled");

    @Option(names = "--host", description = "The address to listen on.")
    private String host = "127.0.0.1";

    @Option(names = "--port", description = "For HTTP/1.1 and h2c; 0 picks a free one.")
    private int port = 8080;

    @Option(names = "--tls-port", description = "For TLS with a self-signed certificate; off unless given.")
    private @Nullable Integer tlsPort;

    @Option(names = "--threads", description = "Event loops.")
    private int threads = Runtime.getRuntime().availableProcessors();

    public static void main(String[] args) {
        FAST.forEach(System.getProperties()::putIfAbsent);
        System.exit(Program.run(new VertxPeer(), args));
    }

    @Override
    public Integer call() throws InterruptedException, JsonProcessingException {
        UsageError.requireAtLeast("--threads", threads, 1);
        Transport transport = nativeTransport();
        Vertx vertx = Vertx.builder()
                .with(new VertxOptions().setEventLoopPoolSize(threads).setDisableTCCL(true))
                .withTransport(transport)
                .build();
        List<Integer> ports = deploy(vertx, listeners());

        Map<String, Object> ready = new LinkedHashMap<>();
        ready.put("event", "ready");
        ready.put("pid", ProcessHandle.current().pid());
        ready.put("port", ports.get(0));
        if (tlsPort != null) {
            ready.put("tlsPort", ports.get(1));
        }
        ready.put("transport", transport.name());
        ready.put("settings", settings());
        System.out.println(new ObjectMapper().writeValueAsString(ready));
        new CountDownLatch(1).await();
        return 0;
    }

    private static Transport nativeTransport() {
        for (Transport transport : new Transport[] {Transport.EPOLL, Transport.KQUEUE}) {
            if (transport != null && transport.available()) {
                return transport;
            }
        }
        throw new Failure("neither epoll nor kqueue loads here, and Vert.x on NIO would be no fair peer");
    }

    @SuppressWarnings("removal") // Its successor needs 10 MB of BouncyCastle for a certificate that nobody checks.
    private List<Listener> listeners() {
        HttpServerOptions plain = new HttpServerOptions().setStrictThreadMode(true);
        List<Listener> listeners = new ArrayList<>();
        listeners.add(new Listener(address("--port", port, 1), plain));
        if (tlsPort != null) {
            HttpServerOptions tls = new HttpServerOptions(plain)
                    .setSsl(true)
                    .setUseAlpn(true)
                    .setSslEngineOptions(new OpenSSLEngineOptions())
                    .setKeyCertOptions(
                            io.vertx.core.net.SelfSignedCertificate.create().keyCertOptions());
            listeners.add(new Listener(address("--tls-port", tlsPort, 2), tls));
        }
        return listeners;
    }

    /** Verticles that ask for a free port under the same id share it. */
    private SocketAddress address(String option, int wanted, int id) {
        UsageError.requireBetween(option, wanted, 0, 65_535);
        return wanted == 0 ? SocketAddress.sharedRandomPort(id, host) : SocketAddress.inetSocketAddress(wanted, host);
    }

    private List<Integer> deploy(Vertx vertx, List<Listener> listeners) throws InterruptedException {
        List<HelloVerticle> verticles = new CopyOnWriteArrayList<>();
        try {
            vertx.deployVerticle(
                            () -> {
                                HelloVerticle verticle = new HelloVerticle(listeners);
                                verticles.add(verticle);
                                return verticle;
                            },
                            new DeploymentOptions().setInstances(threads))
                    .toCompletionStage()
                    .toCompletableFuture()
                    .get();
        } catch (ExecutionException e) {
            throw new Failure("cannot listen on " + host + ": " + Failure.reason(e), e);
        }
        return verticles.get(0).ports();
    }

    private Map<String, Object> settings() {
        Map<String, Object> settings = new LinkedHashMap<>();
        settings.put("threads", threads);
        FAST.keySet().stream().sorted().forEach(name -> settings.put(name, System.getProperty(name)));
        return settings;
    }
}
