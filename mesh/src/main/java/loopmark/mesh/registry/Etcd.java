package loopmark.mesh.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import loopmark.core.cli.Failure;
import loopmark.core.cli.UsageError;

/** A blocking client of etcd's v3 JSON gateway. It stays with one endpoint until that fails, then tries the others. */
public final class Etcd {
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(2);
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Keys with their values, as they were at {@code revision}. */
    record Listing(long revision, Map<String, String> values) {}

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .connectTimeout(REQUEST_TIMEOUT)
            .build();
    private final List<URI> endpoints;
    private volatile int current;

    public Etcd(List<String> urls) {
        endpoints = urls.stream().map(Etcd::endpoint).toList();
    }

    long grant(Duration timeToLive) throws IOException, InterruptedException {
        return post("lease/grant", object().put("TTL", timeToLive.toSeconds()))
                .path("ID")
                .asLong();
    }

    /** False if the lease has expired. */
    boolean keepAlive(long lease) throws IOException, InterruptedException {
        JsonNode reply = post("lease/keepalive", object().put("ID", Long.toString(lease)));
        return reply.path("result").path("TTL").asLong() > 0;
    }

    void revoke(long lease) throws IOException, InterruptedException {
        post("lease/revoke", object().put("ID", Long.toString(lease)));
    }

    void put(String key, String value, long lease) throws IOException, InterruptedException {
        // Jackson writes bytes as base64, which is what the gateway wants.
        post(
                "kv/put",
                object().put("key", key.getBytes(UTF_8))
                        .put("value", value.getBytes(UTF_8))
                        .put("lease", Long.toString(lease)));
    }

    Listing list(String prefix) throws IOException, InterruptedException {
        JsonNode reply = post("kv/range", range(prefix));
        Map<String, String> values = new LinkedHashMap<>();
        for (JsonNode entry : reply.path("kvs")) {
            values.put(text(entry.path("key")), text(entry.path("value")));
        }
        return new Listing(reply.path("header").path("revision").asLong(), values);
    }

    /** Returns when something under {@code prefix} may have changed after {@code revision}, or after {@code limit}. */
    void awaitChange(String prefix, long revision, Duration limit) throws IOException, InterruptedException {
        ObjectNode watch = object();
        watch.set("create_request", range(prefix).put("start_revision", Long.toString(revision + 1)));
        CompletableFuture<Void> changed = new CompletableFuture<>();
        CompletableFuture<?> stream = http.sendAsync(
                request(current, "watch", watch), BodyHandlers.fromLineSubscriber(new WatchLines(changed)));
        // A request that fails before its reply's head has no lines to say so.
        stream.whenComplete((reply, failure) -> {
            if (failure != null) {
                changed.completeExceptionally(failure);
            }
        });
        try {
            changed.get(limit.toMillis(), MILLISECONDS);
        } catch (TimeoutException quiet) {
            // Nothing changed, or the endpoint died without a word: the caller's next listing tells which.
        } catch (ExecutionException e) {
            throw new IOException("the watch broke off: " + Failure.reason(e), e);
        } finally {
            stream.cancel(true);
        }
    }

    private JsonNode post(String path, ObjectNode body) throws IOException, InterruptedException {
        StringBuilder failures = new StringBuilder();
        for (int tries = 0; tries < endpoints.size(); tries++) {
            int endpoint = current;
            try {
                return send(request(endpoint, path, body));
            } catch (IOException e) {
                failures.append(tries == 0 ? "" : ", ").append(endpoints.get(endpoint) + ": " + e.getMessage());
                current = (endpoint + 1) % endpoints.size();
            }
        }
        throw new IOException(failures.toString());
    }

    private JsonNode send(HttpRequest request) throws IOException, InterruptedException {
        Future<HttpResponse<String>> exchange = http.sendAsync(request, BodyHandlers.ofString());
        try {
            return read(exchange.get(REQUEST_TIMEOUT.toMillis(), MILLISECONDS));
        } catch (TimeoutException e) {
            throw new IOException("no answer", e);
        } catch (ExecutionException e) {
            throw new IOException(e.getCause() instanceof ConnectException ? "cannot connect" : Failure.reason(e), e);
        } finally {
            exchange.cancel(true);
        }
    }

    private static JsonNode read(HttpResponse<String> response) throws IOException {
        String body = response.body().strip();
        JsonNode reply = body.startsWith("{") ? JSON.readTree(body) : object();
        if (response.statusCode() != 200 || !(reply.has("header") || reply.has("result"))) {
            throw new IOException("status " + response.statusCode() + ", "
                    + reply.path("message").asText("and not the reply of etcd's v3 gateway"));
        }
        return reply;
    }

    private HttpRequest request(int endpoint, String path, ObjectNode body) {
        return HttpRequest.newBuilder(endpoints.get(endpoint).resolve("/v3/" + path))
                .POST(HttpRequest.BodyPublishers.ofString(body.toString()))
                .build();
    }

    private static ObjectNode range(String prefix) {
        byte[] end = prefix.getBytes(UTF_8);
        end[end.length - 1]++;
        return object().put("key", prefix.getBytes(UTF_8)).put("range_end", end);
    }

    private static ObjectNode object() {
        return JSON.createObjectNode();
    }

    private static String text(JsonNode base64) throws IOException {
        return base64.isTextual() ? new String(base64.binaryValue(), UTF_8) : "";
    }

    private static URI endpoint(String url) {
        UsageError wrong = new UsageError("--etcd must be a URL such as http://127.0.0.1:2379: '" + url + "'");
        try {
            URI uri = URI.create(url.strip());
            if (uri.getHost() == null || !List.of("http", "https").contains(String.valueOf(uri.getScheme()))) {
                throw wrong;
            }
            return uri;
        } catch (IllegalArgumentException e) {
            throw wrong;
        }
    }
}
