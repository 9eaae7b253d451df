package loopmark.clientudp.ledger;

/**
 * What a counter says about one cause.
 *
 * @param caveat why the count is not exact
 */
public record Reading(Quality quality, long count, String caveat) {
    /** How far a count can be trusted. */
    public enum Quality {
        EXACT,
        LOWER_BOUND,
        UNREADABLE
    }

    public static Reading exact(long count) {
        return new Reading(Quality.EXACT, count, "");
    }

    static Reading atLeast(long count, String why) {
        return new Reading(Quality.LOWER_BOUND, count, why);
    }

    static Reading unreadable(String why) {
        return new Reading(Quality.UNREADABLE, 0, why);
    }
}
