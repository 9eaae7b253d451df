package loopmark.clienthttp.load;

import java.util.function.DoubleFunction;
import java.util.function.IntPredicate;
import loopmark.clienthttp.net.Route;
import loopmark.clienthttp.request.Workload;

/**
 * The load of one run, apart from its length and pace.
 *
 * @param workloads makes the workload of one event loop, given where that loop stands among them, from 0 up to 1
 * @param depth the requests in flight on one connection
 */
public record Plan(
        Route route,
        Protocol protocol,
        DoubleFunction<Workload> workloads,
        IntPredicate isRightStatus,
        int connections,
        int depth,
        boolean keepAlive) {}
