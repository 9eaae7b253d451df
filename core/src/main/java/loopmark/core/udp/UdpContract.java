package loopmark.core.udp;

import java.util.List;

/** The words on which the UDP server and client must agree: in a reply, and in the server's metrics. */
public final class UdpContract {
    /** A reply in count mode, up to its count. */
    public static final String COUNT_REPLY = "{\"pt\":\"fZud4fM6SUuvvvBoFyGNYw\",\"count\":";

    /** What comes before the request's number, at the end of a reply. */
    public static final String SEQ_MEMBER = ",\"seq\":";

    public static final String RECEIVE_DROPS = "loopmark_udp_receive_drops_total";
    public static final String RECEIVE_QUEUE = "loopmark_udp_receive_queue_bytes";
    public static final String GRO = "loopmark_udp_gro";

    public static final String TOO_LARGE = "datagram_too_large";
    public static final String BACKED_UP = "send_backlog_full";
    public static final String SEND_FAILED = "send_failed";

    /** The kinds of {@code loopmark_errors_total} of which each is one request that was read and not answered. */
    public static final List<String> DROP_KINDS = List.of(TOO_LARGE, BACKED_UP, SEND_FAILED);

    private UdpContract() {}
}
