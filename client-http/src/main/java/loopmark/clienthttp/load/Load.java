package loopmark.clienthttp.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import loopmark.clienthttp.net.Connector;
import loopmark.clienthttp.net.Fault;
import loopmark.clienthttp.net.Limit;
import loopmark.core.cli.Failure;
import loopmark.core.load.Measurement;
import loopmark.core.transport.EventLoops;

/** One run: opens the connections, spread over the event loops, and then sends. */
public final class Load {
    private Load() {}

    public static void run(Plan plan, EventLoops eventLoops, Measurement measurement) {
        if (plan.connections() > Limit.descriptorsLeft()) {
            throw new Failure(
                    "cannot open " + plan.connections() + " connections; " + Limit.CLIENT_DESCRIPTORS.explanation());
        }
        try (Connector connector = new Connector(
                plan.route(), eventLoops.transport(), plan.protocol().applicationProtocol())) {
            run(plan, connector, eventLoops, measurement);
        }
    }

    private static void run(Plan plan, Connector connector, EventLoops eventLoops, Measurement measurement) {
        List<LoadLoop> loops = new ArrayList<>();
        int count = eventLoops.each().size();
        for (int i = 0; i < count; i++) {
            int first = (int) ((long) plan.connections() * i / count);
            int end = (int) ((long) plan.connections() * (i + 1) / count);
            loops.add(
                    new LoadLoop(eventLoops.each().get(i), plan, connector, measurement.limits(), first, end - first));
        }
        open(loops, connector, measurement);

        long start = measurement.start();
        measurement.await(CompletableFuture.allOf(loops.stream()
                .map(loop -> loop.run(start, measurement.newTally()))
                .toArray(CompletableFuture<?>[]::new)));
        loops.stream().flatMap(loop -> loop.problems().stream()).distinct().forEach(measurement::problem);
    }

    private static void open(List<LoadLoop> loops, Connector connector, Measurement measurement) {
        List<CompletableFuture<Opening>> started =
                loops.stream().map(LoadLoop::open).toList();
        List<Opening> openings = started.stream().map(CompletableFuture::join).toList();
        Optional<String> fault = openings.stream()
                .flatMap(opening -> opening.firstFault().stream())
                .map(Fault::detail)
                .findFirst();
        if (fault.isPresent()) {
            int opened = openings.stream().mapToInt(Opening::opened).sum();
            if (opened == 0) {
                throw new Failure("cannot connect to " + connector.server() + ": " + fault.get());
            }
            measurement.problem("only " + opened + " connections were open at the start: " + fault.get());
        }
    }
}
