package loopmark.runner.driver;

/** Makes tallies for the tests of other packages. */
public final class Tallies {
    private Tallies() {}

    public static Tally of(double seconds, long replies, Tally.Sender sender) {
        Tally tally = new Tally();
        tally.seconds = seconds;
        tally.replies = replies;
        tally.senders.add(sender);
        return tally;
    }
}
