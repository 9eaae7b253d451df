package loopmark.core.udp;

/** How many datagrams share a system call, and a trip through the network stack. */
public enum Batching {
    /** The best that the kernel and the transport allow. */
    AUTO,
    /** The textbook way: a read, a new buffer and a flush for each datagram. */
    OFF,
    /** Several datagrams to a read and to a write. */
    MMSG,
    /** As {@link #MMSG}, and like datagrams for one recipient leave as one packet. */
    GSO
}
