package loopmark.runner.scenario;

/** What lies between the load and the server. */
public enum Link {
    /** The link between the hosts that the run was given, else loopback. */
    ANY,
    LOOPBACK,
    NETWORK
}
