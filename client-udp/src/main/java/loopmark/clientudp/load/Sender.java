package loopmark.clientudp.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import loopmark.clientudp.message.ReplyCheck;
import loopmark.clientudp.message.Requests;
import loopmark.core.load.Pacer;
import loopmark.core.load.Tally;
import loopmark.core.udp.Batching;
import loopmark.core.udp.Datagrams;
import loopmark.core.udp.Outbox;

/** Drives one lane through a run: sends what is due, and decides when the run is over. It lives on the lane's loop. */
final class Sender {
    private static final long TICK_MILLIS = 10;

    private final CompletableFuture<Counts> done = new CompletableFuture<>();
    private final Runnable plannedTurn = guarded(this::takePlannedTurn);
    private final Lane lane;
    private final Shape shape;
    private final InFlight inFlight;
    private final Pacer pacer;
    private final Tally tally;
    private final Requests requests;
    private final Replies replies;
    private final Silence silence;
    private final boolean readsSingly;
    private long sent;
    private boolean sending = true;
    private boolean turnPlanned;
    private boolean arrivalKnown;
    private long arrivalNanos;

    Sender(Lane lane, LoadConfig config, Pacer pacer, Tally tally, Duration timeout) {
        this.lane = lane;
        this.pacer = pacer;
        this.tally = tally;
        shape = lane.shape;
        inFlight = lane.inFlight;
        requests = new Requests(config.messages());
        replies = new Replies(config.messages(), inFlight, tally, lane.counts, timeout.toNanos());
        silence = new Silence(timeout.toNanos(), config.giveUp().toNanos());
        readsSingly = config.udp().batching() == Batching.OFF;
    }

    /** Any thread may start it. */
    CompletableFuture<Counts> start() {
        lane.startReading(() -> new ReplyHandler(this, lane));
        lane.loop.execute(guarded(() -> {
            lane.busy.start();
            takeTurn();
            planTick();
        }));
        return done;
    }

    /** Returns the number of the request that {@code datagram} is the first reply to, or {@link ReplyCheck#NONE}. */
    long onReply(ByteBuf datagram) {
        if (done.isDone()) {
            return ReplyCheck.NONE;
        }
        // The datagrams of one read arrived before it, so one look at the clock serves them all.
        if (!arrivalKnown) {
            arrivalNanos = System.nanoTime();
            arrivalKnown = !readsSingly;
        }
        long seq = replies.take(datagram, arrivalNanos);
        if (seq != ReplyCheck.NONE) {
            silence.answered();
        }
        // A full burst goes out in the middle of a read, so the server has work while the rest is checked.
        if (sending && !shape.isOpen() && room() >= Datagrams.MAX_SEGMENTS && !turnPlanned) {
            takeTurn();
        }
        return seq;
    }

    void onReadComplete() {
        arrivalKnown = false;
        replies.commit();
        if (!sending) {
            finishIfAnswered();
        } else if (!shape.isOpen() && !turnPlanned) {
            // As a task it runs after every socket that is ready has been read.
            turnPlanned = true;
            lane.loop.execute(plannedTurn);
        }
    }

    private void takePlannedTurn() {
        turnPlanned = false;
        takeTurn();
    }

    private void takeTurn() {
        if (!sending) {
            return;
        }
        arrivalKnown = false;
        long now = System.nanoTime();
        int allowed = Math.min(room(), shape.perTurn());
        while (allowed > 0 && pacer.isDue(now)) {
            allowed -= sendBurst(Math.min(allowed, shape.burst()), now);
            now = System.nanoTime();
        }
        if (pacer.isFinished(now)) {
            tally.finish(pacer);
            stopSending();
            finishIfAnswered();
        } else if (room() > 0 && !turnPlanned) {
            // Unlike a plain task, a scheduled one lets the loop read first.
            turnPlanned = true;
            lane.loop.schedule(plannedTurn, pacer.nanosUntilDue(now), NANOSECONDS);
        }
    }

    private int sendBurst(int most, long now) {
        Outbox outbox = lane.nextOutbox();
        int count = 0;
        for (; count < most && pacer.isDue(now); count++) {
            long since = pacer.take(now);
            long seq = requests.next();
            while (!inFlight.add(seq, since)) {
                seq = requests.next();
            }
            outbox.send(requests.bytes(), requests.length(), null);
        }
        outbox.flush();
        sent += count;
        tally.sent(count);
        silence.sent(count, now);
        return count;
    }

    private int room() {
        return shape.window() - inFlight.inWindow();
    }

    private void planTick() {
        if (!done.isDone()) {
            lane.loop.schedule(guarded(this::tick), TICK_MILLIS, MILLISECONDS);
        }
    }

    private void tick() {
        long now = System.nanoTime();
        silence.tick();
        if (silence.isHopeless(now) || isNobodyThere()) {
            giveUp(now);
        } else if (!sending && silence.isTimedOut(now)) {
            finish();
        } else if (!shape.isOpen()) {
            inFlight.expire(now);
            takeTurn();
        }
        planTick();
    }

    private boolean isNobodyThere() {
        return lane.everRefused() && !silence.everAnswered();
    }

    private void giveUp(long now) {
        if (sending) {
            lane.counts.gaveUp = true;
            tally.finish(now);
            stopSending();
        }
        finish();
    }

    private void stopSending() {
        sending = false;
        lane.counts.busyShare = lane.busy.sinceStart();
    }

    private void finishIfAnswered() {
        if (inFlight.isEmpty()) {
            finish();
        }
    }

    private void finish() {
        if (!done.isDone()) {
            replies.commit();
            lane.counts.refused = isNobodyThere() ? sent : inFlight.refused();
            done.complete(lane.counts);
        }
    }

    // An event loop only logs what a task throws, and the run would then never end.
    private Runnable guarded(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException | OutOfMemoryError e) {
                done.completeExceptionally(e);
            }
        };
    }
}
