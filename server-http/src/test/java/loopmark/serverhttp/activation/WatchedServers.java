package loopmark.serverhttp.activation;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import loopmark.serverhttp.ServerHttp;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingMethod;

/**
 * One server for each way of calling the stores, in a JVM of their own because BlockHound cannot be removed again. It
 * prints their ports, and then a line for each blocking call on an event loop.
 */
final class WatchedServers {
    static final String BLOCKED = "blocked in ";

    private static final Pattern LOCKS = Pattern.compile("java\\.util\\.concurrent\\.locks\\.(Reentrant|Stamped).*");
    private static final BlockingQueue<String> FINDINGS = new LinkedTransferQueue<>();

    private WatchedServers() {}

    public static void main(String[] flags) throws InterruptedException {
        BlockHound.builder()
                .loadIntegrations()
                // MongoDB's driver names each new session with bytes from /dev/urandom, which never waits.
                .allowBlockingCallsInside("java.util.UUID", "randomUUID")
                .blockingMethodCallback(WatchedServers::report)
                .install();
        ObjectNode ports = JsonNodeFactory.instance.objectNode();
        for (String mode : List.of("batched", "async", "blocking")) {
            String[] own = {"--port=0", "--store-calls=" + mode, "--mongo-database=watched-" + mode};
            String[] all = Stream.concat(Stream.of(flags), Stream.of(own)).toArray(String[]::new);
            ports.put(mode, ServerHttp.start(all).port());
        }
        System.out.println(ports);
        while (true) {
            System.out.println(FINDINGS.take());
        }
    }

    private static void report(BlockingMethod method) {
        Thread thread = Thread.currentThread();
        if (!thread.getName().startsWith("loop-")) {
            return;
        }
        StackTraceElement[] stack = thread.getStackTrace();
        if (!isContention(method, stack)) {
            // Printing here would block too, and be reported in turn.
            FINDINGS.add(BLOCKED + method + " " + Arrays.toString(stack));
        }
    }

    /**
     * The libraries guard a few instructions with locks, and a thread spins or parks when two meet there, as it would
     * at a synchronized block. Waiting for a condition, a future, a file or a socket is still a finding.
     */
    private static boolean isContention(BlockingMethod method, StackTraceElement[] stack) {
        return Set.of("yield", "yield0", "onSpinWait").contains(method.getName())
                || Stream.of(stack)
                        .anyMatch(frame -> LOCKS.matcher(frame.getClassName()).matches());
    }
}
