package loopmark.core.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.management.JMException;
import javax.management.ObjectName;
import loopmark.core.cli.Failure;
import loopmark.core.metrics.Metrics;
import loopmark.core.transport.Listening;

/** Health and metrics over the JDK's HTTP server, and the counters as a JMX bean: all off the event loops. */
public final class AdminPort implements AutoCloseable {
    private static final String TEXT = "text/plain; charset=utf-8";
    private static final int THREADS = 4;

    static {
        // The JDK's server writes head and body apart, which with Nagle's algorithm delays a scrape by 40 ms.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxReqTime", "30");
    }

    private final ExecutorService threads =
            new ThreadPoolExecutor(THREADS, THREADS, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(64));
    private final HttpServer server;
    private final Metrics metrics;
    private final ObjectName bean;

    private AdminPort(HttpServer server, Metrics metrics) throws JMException {
        this.server = server;
        this.metrics = metrics;
        String host = ObjectName.quote(server.getAddress().getHostString());
        bean = new ObjectName("loopmark:type=Counters,adminHost=" + host + ",adminPort=" + port());
        ManagementFactory.getPlatformMBeanServer().registerMBean(metrics, bean);
    }

    public static AdminPort open(InetSocketAddress address, Metrics metrics) {
        try {
            AdminPort admin = new AdminPort(HttpServer.create(address, 0), metrics);
            admin.server.setExecutor(admin.threads);
            admin.server.createContext("/", admin::answer);
            admin.server.start();
            return admin;
        } catch (IOException e) {
            throw Listening.cannotBind(address, e);
        } catch (JMException e) {
            throw new Failure("cannot register the JMX bean: " + Failure.reason(e), e);
        }
    }

    public int port() {
        return server.getAddress().getPort();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            switch (exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath()) {
                case "GET /health" -> send(exchange, 200, "ok\n");
                case "GET /metrics" -> {
                    ByteArrayOutputStream text = new ByteArrayOutputStream();
                    metrics.writeTo(text);
                    send(exchange, 200, PrometheusTextFormatWriter.CONTENT_TYPE, text.toByteArray());
                }
                case "POST /gc" -> {
                    ManagementFactory.getMemoryMXBean().gc();
                    send(exchange, 200, "collected\n");
                }
                default -> send(exchange, 404, "The admin port has GET /health, GET /metrics and POST /gc.\n");
            }
        }
    }

    private static void send(HttpExchange exchange, int status, String text) throws IOException {
        send(exchange, status, TEXT, text.getBytes(UTF_8));
    }

    private static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        boolean head = exchange.getRequestMethod().equals("HEAD");
        exchange.sendResponseHeaders(status, head ? -1 : body.length);
        if (!head) {
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() throws JMException {
        server.stop(0);
        threads.shutdownNow();
        ManagementFactory.getPlatformMBeanServer().unregisterMBean(bean);
    }
}
