package loopmark.runner.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import loopmark.runner.scenario.Load;

/** Runs h2load. */
final class H2load implements Driver {
    private static final int LATENCY_REQUESTS = 50_000;

    @Override
    public Tally run(Shot shot) {
        Integer requests = shot.share().requests();
        String extent = requests == null
                ? "-D" + shot.share().duration().toMillis() + "ms"
                : "-n" + Math.max(requests, shot.share().connections());
        try (Scratch scratch = new Scratch(shot.host())) {
            return run(shot, scratch, List.of(extent)).tally();
        }
    }

    /**
     * A timed h2load never stops a connection whose TLS handshake outlasts the time, as a cold JVM's can. A counted run
     * waits for every handshake, and leaves the next ones quick.
     */
    @Override
    public Tally warm(Shot shot) {
        if (shot.load().tls()) {
            try (Scratch scratch = new Scratch(shot.host())) {
                run(shot, scratch, List.of("-n" + shot.share().connections()));
            }
        }
        return run(shot);
    }

    /** h2load gives percentiles only by a write for each request, which would make it the bottleneck of the round. */
    @Override
    public Tally complete(Shot shot, Tally tally) {
        if (!tally.clean() || tally.replies == 0) {
            return tally;
        }
        long requests =
                Math.max(Math.min(tally.replies, LATENCY_REQUESTS), shot.share().connections());
        try (Scratch scratch = new Scratch(shot.host())) {
            run(shot, scratch, List.of("-n" + requests, "--log-file=" + scratch.path("requests.tsv")));
            // Each line has the start, the status and the duration in microseconds.
            scratch.read("requests.tsv")
                    .lines()
                    .map(line -> line.split("\t", -1))
                    .filter(row -> row.length == 3 && row[1].startsWith("2"))
                    .forEach(row -> tally.latency.recordValue(Long.parseLong(row[2]) * 1_000));
        }
        tally.dropLatency();
        tally.notes.add("Latency is from a short run of h2load after each round, since timing slows h2load down.");
        return tally;
    }

    private static ToolRun run(Shot shot, Scratch scratch, List<String> extent) {
        Load load = shot.load();
        List<String> arguments = new ArrayList<>(extent);
        arguments.addAll(List.of(
                "-t" + shot.threads(),
                "-c" + shot.share().connections(),
                "-m" + load.depth(),
                "-N" + load.timeout().toMillis() + "ms"));
        if (!load.http2()) {
            arguments.add("--h1");
        }
        Load.Request request = load.request();
        if (request.body() != null) {
            arguments.addAll(List.of("-d", scratch.write("body", request.body())));
        }
        if (request.method() != null) {
            arguments.addAll(List.of("-H", ":method: " + request.method()));
        }
        request.headers().forEach(header -> arguments.addAll(List.of("-H", header)));
        arguments.add(shot.target().url().toString());
        return ToolRun.of(shot, "h2load", arguments, Map.of(), shot.threads());
    }
}
