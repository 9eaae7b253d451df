package loopmark.runner.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import loopmark.runner.driver.ClientPool;
import loopmark.runner.host.Deployment;
import loopmark.runner.host.Instance;
import loopmark.runner.host.Job;
import loopmark.runner.host.Plan;
import loopmark.runner.host.RawFolder;
import loopmark.runner.results.Problems;
import loopmark.runner.results.Round;
import loopmark.runner.results.RoundBuilder;
import loopmark.runner.results.VariantData;

/** A variant's running processes during one round, and where a {@link Session} leaves what it measures on them. */
public final class RunningVariant {
    /** The number of a round that is only profiled. */
    static final int UNCOUNTED = 0;

    private static final Duration EXIT_LIMIT = Duration.ofSeconds(5);
    private static final Duration SHORTEST_PART = Duration.ofSeconds(1);

    private final Engine engine;
    private final Subject subject;
    private final Deployment deployment;
    private final Plan plan;
    private final int number;
    private final Duration allowance;
    private final Duration began;

    RunningVariant(Engine engine, Subject subject, Plan plan, Deployment deployment, int number, Duration allowance) {
        this.engine = engine;
        this.subject = subject;
        this.plan = plan;
        this.deployment = deployment;
        this.number = number;
        this.allowance = allowance;
        began = engine.progress().elapsed();
        subject.records().forEach(this::describe);
    }

    public Plan plan() {
        return plan;
    }

    public Deployment deployment() {
        return deployment;
    }

    public Subject subject() {
        return subject;
    }

    public VariantData data() {
        return subject.data();
    }

    public RawFolder raw() {
        return engine.raw(plan);
    }

    public ClientPool clients() {
        return engine.clients();
    }

    /** The name of this round's files in {@link #raw}. */
    public String label() {
        return number == UNCOUNTED ? "uncounted" : "round-" + number;
    }

    /** The scenario's cap on a warm-up, or less if the run's time is short. */
    public Duration warmUpLimit() {
        return fit(plan.scenario().timing().warmupOrDefault());
    }

    /** The scenario's length of a round, or less if the run's time is short. */
    public Duration duration() {
        return fit(plan.scenario().timing().durationOrDefault());
    }

    private Duration fit(Duration wanted) {
        Duration half = allowance.dividedBy(2);
        return Collections.min(List.of(wanted, Collections.max(List.of(half, SHORTEST_PART))));
    }

    /** Whether this round has used up its share of {@code --max-time}. */
    public boolean isOutOfTime() {
        return engine.progress().elapsed().minus(began).compareTo(allowance) > 0;
    }

    public List<WatchedProcess> watched() {
        return WatchedProcess.of(plan.variant(), deployment);
    }

    /** Says how far a long round has come, and saves what there is. False once the user has interrupted the run. */
    public boolean proceed(String activity) {
        engine.recorder().checkpoint();
        engine.progress().show(plan.scenario().name() + ", " + plan.variant().name() + ": " + activity);
        return !engine.stopping();
    }

    /** Adds what the host did during the closed {@code window}, and puts the round into one of the subject's rows. */
    public Round record(VariantData row, RoundBuilder round, Window window) {
        round.seconds(round.seconds().orElse(window.seconds()));
        window.addNoise(round);
        if (!round.build(number).errors().isEmpty()) {
            awaitDyingTarget();
        }
        for (WatchedProcess process : watched()) {
            Optional<Job> job = deployment.instance(process.name()).map(Instance::job);
            if (window.isGone(process) || job.filter(own -> !own.isAlive()).isPresent()) {
                job.ifPresent(own -> own.awaitExit(EXIT_LIMIT));
                round.problem(
                        Problems.PROCESS_DIED,
                        VariantFailure.sentence("During the round, " + process.name() + " "
                                + job.map(Job::exitDescription).orElse("ended")));
                subject.end();
            }
        }
        Round built = round.build(number);
        row.add(built);
        return built;
    }

    /** After this round, another would measure nothing. */
    public void endVariant() {
        subject.end();
    }

    /** A process closes its sockets before it is seen to have ended. */
    void awaitDyingTarget() {
        plan.variant()
                .target()
                .flatMap(deployment::instance)
                .filter(target -> !target.host().accepts(target.address(), target.port()))
                .ifPresent(target -> target.job().awaitExit(EXIT_LIMIT));
    }

    /** Throws a {@link VariantFailure} if a process has ended. */
    public void requireAlive() {
        ended(instance -> true).ifPresent(description -> {
            throw new VariantFailure(Problems.PROCESS_DIED, description);
        });
    }

    /** Describes a process that has ended, other than the load's target. */
    Optional<String> endedBackend() {
        return ended(instance -> !plan.variant().target().equals(Optional.of(instance.name())));
    }

    private Optional<String> ended(Predicate<Instance> among) {
        return deployment.instances().stream()
                .filter(among)
                .filter(instance -> !instance.job().isAlive())
                .map(instance -> instance.name() + " " + instance.job().exitDescription())
                .findFirst();
    }

    /** Records how the processes of the first round were started; later ones differ only in ports and folders. */
    private void describe(VariantData row) {
        if (!row.snapshot().setup().commands().isEmpty()) {
            return;
        }
        for (Instance instance : deployment.instances()) {
            row.command(instance.job().commandLine());
            Map<String, String> settings = new LinkedHashMap<>();
            for (Map.Entry<String, JsonNode> setting :
                    instance.ready().path("settings").properties()) {
                JsonNode value = setting.getValue();
                settings.put(
                        setting.getKey(),
                        engine.raw().redactor().text(value.isTextual() ? value.asText() : value.toString()));
            }
            if (!settings.isEmpty()) {
                row.settings(instance.name(), settings);
            }
        }
    }
}
