package loopmark.serverhttp.blocking;

import java.time.Duration;
import java.time.Instant;
import loopmark.http.connection.BodyBudget;
import loopmark.http.connection.DateHeader;
import loopmark.http.connection.Limits;
import loopmark.http.route.Dispatcher;

/** What the threads of one blocking server share. */
final class Shared {
    final Dispatcher dispatcher;
    final Limits limits;
    final BodyBudget bodies;
    final Workers workers;
    final Duration yieldAfter;
    final boolean noDelay;
    final boolean flushesEach;

    volatile DateHeader date = new DateHeader(Instant.now());
    volatile boolean stopping;

    Shared(
            Dispatcher dispatcher,
            Limits limits,
            BodyBudget bodies,
            Workers workers,
            Duration yieldAfter,
            boolean noDelay,
            boolean flushesEach) {
        this.dispatcher = dispatcher;
        this.limits = limits;
        this.bodies = bodies;
        this.workers = workers;
        this.yieldAfter = yieldAfter;
        this.noDelay = noDelay;
        this.flushesEach = flushesEach;
    }
}
