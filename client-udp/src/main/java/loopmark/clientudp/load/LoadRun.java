package loopmark.clientudp.load;

import io.netty.channel.EventLoop;
import io.netty.channel.socket.DatagramChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import loopmark.clientudp.ledger.Cause;
import loopmark.clientudp.ledger.Ledger;
import loopmark.clientudp.ledger.LossWatch;
import loopmark.clientudp.ledger.Reading;
import loopmark.core.cli.HostPort;
import loopmark.core.cli.Units;
import loopmark.core.load.Limits;
import loopmark.core.load.LoadResult;
import loopmark.core.load.Measurement;
import loopmark.core.udp.Batching;
import loopmark.core.udp.SocketBuffers;
import loopmark.core.udp.SocketTable;

/** One run from new sockets to its ledger. The main thread uses it. */
public final class LoadRun implements AutoCloseable {
    private static final double SATURATED = 0.9;

    private final LoadConfig config;
    private final Measurement measurement;
    private final List<Lane> lanes = new ArrayList<>();

    private LoadRun(LoadConfig config, Measurement measurement) {
        this.config = config;
        this.measurement = measurement;
    }

    /** There must be no more {@code loops} than sockets, nor than the window. */
    public static void run(LoadConfig config, List<EventLoop> loops, Measurement measurement) {
        try (LoadRun run = new LoadRun(config, measurement)) {
            for (int i = 0; i < loops.size(); i++) {
                run.openLane(loops.get(i), i, loops.size());
            }
            run.measure();
        }
    }

    private void openLane(EventLoop loop, int index, int of) {
        int sockets = share(config.sockets(), index, of);
        Batching batching = config.udp().batching();
        Shape shape = measurement.limits().isOpenLoop()
                ? Shape.open(batching, sockets)
                : Shape.closed(batching, share(config.window(), index, of), sockets);
        Lane lane = new Lane(loop, shape, config, measurement.limits().timeout());
        lanes.add(lane);
        for (int i = 0; i < sockets; i++) {
            lane.connect(config.server());
        }
    }

    private static int share(int total, int index, int of) {
        return total / of + (index < total % of ? 1 : 0);
    }

    private void measure() {
        List<DatagramChannel> sockets =
                lanes.stream().flatMap(lane -> lane.sockets().stream()).toList();
        SocketBuffers.of(sockets.get(0), config.udp().transport())
                .shortfall(config.udp())
                .ifPresent(measurement::note);
        LossWatch.Subject subject = new LossWatch.Subject(
                config.server(),
                config.serverMetrics(),
                sockets.stream().map(DatagramChannel::localAddress).toList(),
                config.udp());
        try (LossWatch watch = LossWatch.start(subject, SocketTable.PROC_NET, config.giveUp())) {
            Counts counts = send();
            LoadResult result = measurement.result();
            reportCounts(counts);
            reportLoss(counts, result, watch.finish());
        }
    }

    private Counts send() {
        Limits limits = measurement.limits();
        long start = measurement.start();
        List<CompletableFuture<Counts>> parts = new ArrayList<>();
        for (int i = 0; i < lanes.size(); i++) {
            parts.add(new Sender(
                            lanes.get(i),
                            config,
                            limits.pacer(start, i, 1, lanes.size()),
                            measurement.newTally(),
                            limits.timeout())
                    .start());
        }
        measurement.await(CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new)));
        Counts total = new Counts();
        parts.forEach(part -> total.add(part.join()));
        return total;
    }

    private void reportCounts(Counts counts) {
        measurement.metric("duplicates", counts.duplicates);
        measurement.metric("reordered", counts.reordered);
        measurement.metric("late", counts.late);
        measurement.metric("clientBusyPercent", 100 * counts.busyShare);
        if (counts.busyShare >= SATURATED && !measurement.limits().isOpenLoop()) {
            measurement.note("A thread of the client was busy for 90% of the run or more, so the client may have been"
                    + " the limit and not the server; more --threads and --sockets would tell.");
        }
        if (counts.socketError != null) {
            measurement.note("A socket reported: " + counts.socketError + ".");
        }
    }

    private void reportLoss(Counts counts, LoadResult result, LossWatch.Findings findings) {
        findings.peaks().forEach(measurement::metric);
        Ledger ledger = new Ledger(result.lost())
                .enter(Cause.NOT_SENT, Reading.exact(counts.notSent))
                .enter(Cause.WRONG_REPLY, Reading.exact(counts.wrongReplies))
                .enter(Cause.SERVER_RECEIVE_BUFFER, findings.serverBuffer())
                .enter(Cause.SERVER_DROPPED, findings.serverDropped())
                .enter(Cause.CLIENT_RECEIVE_BUFFER, findings.clientBuffer())
                .enter(Cause.NO_LISTENER, Reading.exact(counts.refused))
                .stillQueued(findings.serverQueuedBytes());
        measurement.loss(ledger.byCause());
        ledger.notes().forEach(measurement::note);
        if (counts.gaveUp || (result.received() == 0 && result.errors().isEmpty())) {
            measurement.problem(silence(counts, result));
        }
    }

    private String silence(Counts counts, LoadResult result) {
        HostPort server = HostPort.of(config.server());
        if (counts.refused > 0) {
            return "nothing listens on " + server + " (port unreachable); start server-udp, or check --host and --port";
        }
        return result.received() == 0
                ? "no right reply from " + server
                        + "; check that a server runs there, is not paused, and is not behind a firewall"
                : server + " stopped answering, so the run was cut short; to wait longer than "
                        + Units.format(config.giveUp()) + ", raise --give-up";
    }

    @Override
    public void close() {
        lanes.forEach(Lane::close);
    }
}
