package loopmark.runner.driver;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import loopmark.runner.launch.Host;
import loopmark.runner.launch.Plan;
import loopmark.runner.launch.RawFolder;
import loopmark.runner.results.Problems;
import loopmark.runner.scenario.Load;
import org.jspecify.annotations.Nullable;

/** Sends one variant's load to a running target, from all of its load hosts at once. */
public final class Generator {
    /** Why a reply was not the expected one: a code of {@link Problems}, and what happened. */
    public record Fault(String code, String detail) {}

    private final Plan plan;
    private final Load load;
    private final Target target;
    private final Driver driver;
    private final Driver checker;
    private final RawFolder raw;
    private final List<Host> hosts;

    public Generator(Plan plan, Load load, Target target, DriverChoice choice, WarmClients clients, RawFolder raw) {
        this.plan = plan;
        this.load = load;
        this.target = target;
        this.raw = raw;
        driver = choice.driver(clients);
        checker = new Builtin(clients);
        hosts = plan.placement().load();
    }

    public Load load() {
        return load;
    }

    /** Sends load for this long, whatever count the scenario gives a round. */
    public Tally warm(Duration duration) {
        return Tally.merge(onEachHost(i -> driver.warm(shot(i, duration, null, "warmup"))));
    }

    /** Sends a round's load; {@code ended} runs as soon as it has stopped. */
    public Tally round(Duration duration, String label, Runnable ended) {
        List<Tally> parts = onEachHost(i -> driver.run(shot(i, duration, load.requests(), label)));
        ended.run();
        return Tally.merge(onEachHost(i -> driver.complete(shot(i, duration, load.requests(), label), parts.get(i))));
    }

    /** Sends one request with the builtin client, which reads the reply as wrk, ab and h2load do not. */
    public Optional<Fault> check() {
        Shot.Share one = new Shot.Share(1, 1, null, Duration.ZERO, 1);
        Tally tally;
        try {
            tally = checker.run(new Shot(plan, hosts.get(0), load, target, one, raw, "check"));
        } catch (DriverFailure e) {
            return Optional.of(new Fault(Problems.NO_REPLIES, String.valueOf(e.getMessage())));
        }
        if (tally.replies > 0 && tally.errors.isEmpty()) {
            return Optional.empty();
        }
        boolean answered = tally.errors.containsKey("status") || tally.errors.containsKey("body");
        String detail = tally.problems.values().stream()
                .findFirst()
                .orElse(tally.errors.isEmpty() ? "no reply" : "error: " + String.join(", ", tally.errors.keySet()));
        return Optional.of(new Fault(answered ? Problems.WRONG_REPLY : Problems.NO_REPLIES, detail));
    }

    private Shot shot(int index, Duration duration, @Nullable Integer requests, String label) {
        Shot.Share share = new Shot.Share(
                part(load.connections(), index),
                part(load.window(), index),
                load.rate() == null ? null : part(load.rate(), index),
                duration,
                requests == null ? null : part(requests, index));
        String name = hosts.size() == 1 ? label : label + "-host-" + (index + 1);
        return new Shot(plan, hosts.get(index), load, target, share, raw, name);
    }

    private int part(int whole, int index) {
        return Math.max(1, whole / hosts.size() + (index < whole % hosts.size() ? 1 : 0));
    }

    private List<Tally> onEachHost(IntFunction<Tally> task) {
        List<CompletableFuture<Tally>> runs = IntStream.range(0, hosts.size())
                .mapToObj(
                        i -> CompletableFuture.supplyAsync(() -> task.apply(i), run -> new Thread(run, "load").start()))
                .toList();
        try {
            // Waits for all even if one fails, so that no load spills into the next round.
            CompletableFuture.allOf(runs.toArray(CompletableFuture<?>[]::new)).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
        return runs.stream().map(CompletableFuture::join).toList();
    }
}
