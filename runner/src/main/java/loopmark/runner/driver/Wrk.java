package loopmark.runner.driver;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import loopmark.runner.launch.Plan;
import loopmark.runner.results.Keys;
import loopmark.runner.scenario.Load;
import loopmark.runner.scenario.WrkScripts;

/** Runs wrk under scripts/wrk/report.lua, which prints exact numbers in place of wrk's rounded ones. */
final class Wrk implements Driver {
    private static final String REPORT = "{\"wrk\":";
    private static final ObjectMapper JSON = new ObjectMapper();

    @Override
    public Tally run(Shot shot) {
        // wrk gives each thread the same number of connections, and silently drops the remainder.
        int threads = shot.threads();
        while (shot.share().connections() % threads != 0) {
            threads--;
        }
        ToolRun run = ToolRun.of(shot, "wrk", arguments(shot, threads), environment(shot), threads);
        Tally tally = read(run.lines(), shot.load().pipeline() > 1);
        tally.senders.add(run.sender());
        return tally;
    }

    private static List<String> arguments(Shot shot, int threads) {
        Load load = shot.load();
        List<String> arguments = new ArrayList<>(List.of(
                "-t" + threads,
                "-c" + shot.share().connections(),
                "-d" + Shot.wholeSeconds(shot.share().duration()) + "s",
                "--timeout=" + Shot.wholeSeconds(load.timeout()) + "s",
                "-s",
                shot.host().stage(shot.plan().root().resolve("scripts/wrk")) + "/report.lua"));
        // wrk ignores a header without a space after its colon.
        load.request().headers().forEach(header -> arguments.addAll(List.of("-H", header.replaceFirst(":\\s*", ": "))));
        if (!load.keepAlive()) {
            arguments.addAll(List.of("-H", "Connection: close"));
        }
        arguments.add(shot.target().url().toString());
        List<String> scriptArguments =
                load.pipeline() > 1 ? List.of(String.valueOf(load.pipeline())) : load.scriptArgs();
        if (!scriptArguments.isEmpty()) {
            arguments.add("--");
            arguments.addAll(scriptArguments);
        }
        return arguments;
    }

    private static Map<String, String> environment(Shot shot) {
        Load load = shot.load();
        Plan plan = shot.plan();
        Map<String, String> environment = new HashMap<>();
        String script = load.pipeline() > 1 ? "scripts/wrk/pipeline.lua" : load.script();
        if (script != null) {
            WrkScripts.find(script, plan.scenario().folder(), plan.root())
                    .ifPresent(file -> environment.put("WRK_SCRIPT", shot.host().stage(file)));
        }
        if (load.request().method() != null) {
            environment.put("WRK_METHOD", load.request().method());
        }
        if (load.request().body() != null) {
            environment.put("WRK_BODY", load.request().body());
        }
        return environment;
    }

    static Tally read(List<String> lines, boolean pipelined) {
        JsonNode report = report(lines);
        Tally tally = new Tally();
        tally.seconds = report.path("micros").asDouble() / 1e6;
        tally.replies = report.path("requests").asLong();
        report.path("errors")
                .properties()
                .forEach(kind -> tally.error(kind.getKey(), kind.getValue().asLong()));
        if (pipelined) {
            tally.notes.add(
                    "wrk cannot time pipelined requests, so there is no latency; --driver builtin measures it.");
        } else if (tally.replies > 0) {
            long recorded = 0;
            for (JsonNode point : report.path("percentiles")) {
                long upTo = (long) Math.ceil(tally.replies * point.path(0).asDouble() / 100);
                tally.latency.recordValueWithCount(point.path(1).asLong() * 1_000, upTo - recorded);
                recorded = upTo;
            }
            tally.metrics.put(Keys.MEAN, report.path("meanMicros").asDouble());
            tally.metrics.put(Keys.MAX, report.path("maxMicros").asDouble());
        }
        return tally;
    }

    private static JsonNode report(List<String> lines) {
        String line = lines.stream()
                .filter(each -> each.startsWith(REPORT))
                .findFirst()
                .orElseThrow(() -> new DriverFailure("wrk printed no report; its log in raw/ has the script's error"));
        try {
            return JSON.readTree(line).path("wrk");
        } catch (JsonProcessingException e) {
            throw new DriverFailure("wrk's report cannot be read: " + e.getOriginalMessage());
        }
    }
}
