package loopmark.core.time;

import java.util.concurrent.locks.LockSupport;

/** Blocks a thread until a deadline. A sleep is rounded to milliseconds, and a single park may end early. */
public final class Parking {
    private Parking() {}

    /** The deadline is a value of {@link System#nanoTime}. */
    public static void until(long deadline) {
        for (long left = deadline - System.nanoTime(); left > 0; left = deadline - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}
