package loopmark.serverudp.socket;

import loopmark.core.cli.UsageError;
import loopmark.core.udp.Datagrams;
import loopmark.core.udp.UdpConfig;
import loopmark.serverudp.reply.Mode;

/**
 * The UDP server's own settings.
 *
 * @param reportEvery 0 for no reports
 */
public record ServerConfig(Mode mode, UdpConfig udp, int maxDatagram, long reportEvery) {
    public ServerConfig {
        UsageError.requireBetween("--max-datagram", maxDatagram, 0, Datagrams.MAX_BYTES);
        UsageError.requireAtLeast("--report-every", reportEvery, 0);
    }
}
