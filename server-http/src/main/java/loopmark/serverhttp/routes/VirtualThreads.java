package loopmark.serverhttp.routes;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import loopmark.core.cli.Failure;

/** Reaches virtual threads from code that must also run on JDK 17. */
public final class VirtualThreads {
    private static final int FIRST_JDK = 21;

    private VirtualThreads() {}

    /** A virtual thread for each task. {@code flag} is what asked for them. */
    public static ExecutorService executor(String flag) {
        int jdk = Runtime.version().feature();
        if (jdk < FIRST_JDK) {
            throw new Failure(flag + " needs JDK " + FIRST_JDK + " or later, and this is JDK " + jdk);
        }
        try {
            return (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new Failure(flag + " cannot start virtual threads: " + Failure.reason(e), e);
        }
    }
}
