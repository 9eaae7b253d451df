package loopmark.serverhttp;

import java.time.Duration;
import java.util.OptionalInt;
import loopmark.activation.service.Activation;
import loopmark.activation.service.ActivationOptions;
import loopmark.core.server.ServerCommand;
import loopmark.core.server.ServerRuntime;
import loopmark.core.server.Service;
import loopmark.http.route.Router;
import loopmark.http.server.HttpOptions;
import loopmark.http.server.HttpServer;
import loopmark.http.server.TlsOptions;
import loopmark.serverhttp.activation.ActivationRoutes;
import loopmark.serverhttp.routes.BlockingWork;
import loopmark.serverhttp.routes.PlainRoutes;
import loopmark.serverhttp.routes.WaitingRoutes;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "server-http",
        description = "A reference server for HTTP/1.1 and HTTP/2. The defaults are the tuned settings.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  java -jar server-http.jar",
            "  java -jar server-http.jar --host 0.0.0.0 --tls-port 8443 --log async --log-file requests.log",
            "  java -jar server-http.jar --mongo mongodb://127.0.0.1:27017 --redis redis://127.0.0.1:6379",
            "  java -jar server-http.jar --transport nio --codec stock --flush each    (textbook Netty)"
        })
final class ServerHttpCommand extends ServerCommand {
    @Mixin
    private HttpOptions http;

    @Mixin
    private TlsOptions tls;

    @Mixin
    private ActivationOptions activation;

    @Option(names = "--context-path", paramLabel = "PATH", description = "Serve every route under this, such as /im.")
    private String contextPath = "";

    @Option(
            names = "--max-delay",
            paramLabel = "DURATION",
            description = "The longest /delay or /block; longer gets 400 (default: 60s).")
    private Duration maxDelay = Duration.ofSeconds(60);

    @Option(
            names = "--blocking-work",
            paramLabel = "WHERE",
            description = "Which thread sleeps for /block: pool (default), inline (the event loop) or virtual.")
    private BlockingWork blockingWork = BlockingWork.POOL;

    @Option(names = "--pool-size", paramLabel = "N", description = "Threads of the pool (default: ${DEFAULT-VALUE}).")
    private int poolSize = 200;

    ServerHttpCommand() {
        super(8080, Runtime.getRuntime().availableProcessors());
    }

    @Override
    protected Service.Bound serve(ServerRuntime runtime) {
        Integer tlsPort = tls.port();
        HttpServer server = runtime.onStop(new HttpServer(runtime, http, router(runtime)));
        OptionalInt boundTls = OptionalInt.empty();
        if (tlsPort != null) {
            runtime.setting("tlsProvider", tls.provider());
            boundTls = OptionalInt.of(server.listen(runtime.options().address("--tls-port", tlsPort), tls.context()));
        }
        return new Service.Bound(server.listen(runtime.options().address()), boundTls);
    }

    private Router router(ServerRuntime runtime) {
        Router.Builder routes = Router.builder(contextPath);
        PlainRoutes.addTo(routes);
        ActivationRoutes.addTo(routes, runtime.onStop(Activation.start(activation.toConfig(), runtime)));
        runtime.onStop(new WaitingRoutes(maxDelay, blockingWork, poolSize, runtime.metrics()))
                .addTo(routes);
        return routes.build();
    }
}
