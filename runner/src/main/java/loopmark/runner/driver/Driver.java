package loopmark.runner.driver;

/** One program that sends load. */
interface Driver {
    /**
     * Sends the load and waits for its end.
     *
     * @throws DriverFailure if there is no result
     */
    Tally run(Shot shot);

    /** Sends load to a server that may still be cold. */
    default Tally warm(Shot shot) {
        return run(shot);
    }

    /** Adds what would have disturbed the run itself; called once the server's counters have been read. */
    default Tally complete(Shot shot, Tally tally) {
        return tally;
    }
}
