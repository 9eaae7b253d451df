package loopmark.clientudp.message;

import loopmark.core.cli.UsageError;

/**
 * What the requests look like.
 *
 * @param size spaces pad each request to this many bytes; 0 for no padding
 * @param devices how many devices take turns in activate mode
 */
public record Messages(Mode mode, int size, int devices) {
    /** Room for a request with a number of twelve digits. */
    public static final int LEAST_SIZE = 20;

    /** The same with any device's serial number and key. */
    public static final int LEAST_ACTIVATION_SIZE = 80;

    private static final int LONGEST_UNPADDED = 2048;

    public Messages {
        UsageError.requireAtLeast("--devices", devices, 1);
    }

    /** No request, and no right reply, is longer. */
    public int longest() {
        return Math.max(size, LONGEST_UNPADDED);
    }
}
