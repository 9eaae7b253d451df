package loopmark.mesh.consumer;

/** How a call's agent is chosen among those that are ready. */
public enum Balancer {
    /** The fewest calls in flight for its weight. */
    LEAST_IN_FLIGHT,
    /** In turn, as often as its weight says. */
    WEIGHTED,
    /** Any, whatever its weight. */
    RANDOM
}
