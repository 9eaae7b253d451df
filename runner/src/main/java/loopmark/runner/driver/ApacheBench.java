package loopmark.runner.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import loopmark.runner.results.Keys;
import loopmark.runner.scenario.Load;

/** Runs ab. */
final class ApacheBench implements Driver {
    /** ab needs a count even for a timed run, and sets memory aside for it; its one thread never reaches this rate. */
    private static final long MOST_PER_SECOND = 1_000_000;

    private static final long MOST_REQUESTS = 50_000_000;
    private static final String CONTENT_TYPE = "(?i)content-type:\\s*";
    private static final Map<String, String> PERCENTILES =
            Map.of("50", Keys.P50, "90", Keys.P90, "99", Keys.P99, "100", Keys.MAX);

    @Override
    public Tally run(Shot shot) {
        try (Scratch scratch = new Scratch(shot.host())) {
            Tally tally = ToolRun.of(shot, "ab", arguments(shot, scratch), Map.of(), 1)
                    .tally();
            // The printed percentiles are whole milliseconds; those in the file have fractions.
            scratch.read("percentiles.csv")
                    .lines()
                    .map(line -> line.split(",", 2))
                    .forEach(row -> {
                        String key = PERCENTILES.get(row[0]);
                        if (key != null) {
                            tally.metrics.put(key, Double.parseDouble(row[1]) * 1_000);
                        }
                    });
            return tally;
        }
    }

    private static List<String> arguments(Shot shot, Scratch scratch) {
        Load load = shot.load();
        Shot.Share share = shot.share();
        // Go on after a reset, and let the length of replies vary.
        List<String> arguments = new ArrayList<>(List.of("-q", "-r", "-l", "-e", scratch.path("percentiles.csv")));
        arguments.add("-s" + Shot.wholeSeconds(load.timeout()));
        Integer requests = share.requests();
        if (requests == null) {
            long seconds = Shot.wholeSeconds(share.duration());
            arguments.addAll(List.of("-t" + seconds, "-n" + Math.min(MOST_REQUESTS, seconds * MOST_PER_SECOND)));
        } else {
            arguments.add("-n" + requests);
        }
        arguments.add("-c" + (requests == null ? share.connections() : Math.min(requests, share.connections())));
        if (load.keepAlive()) {
            arguments.add("-k");
        }
        Load.Request request = load.request();
        if (request.body() != null) {
            arguments.addAll(List.of("-p", scratch.write("body", request.body())));
        } else if (request.method() != null) {
            arguments.addAll(List.of("-m", request.method()));
        }
        for (String header : request.headers()) {
            boolean typeOfBody = request.body() != null && header.matches(CONTENT_TYPE + ".*");
            arguments.addAll(typeOfBody ? List.of("-T", header.replaceFirst(CONTENT_TYPE, "")) : List.of("-H", header));
        }
        arguments.add(shot.target().url().toString());
        return arguments;
    }
}
