package loopmark.clienthttp.load;

import io.netty.channel.ChannelPipeline;

/** A way to send requests over a connection. One instance serves all event loops. */
public interface Protocol {
    /** Its name in TLS's negotiation. */
    String applicationProtocol();

    /** Adds the handlers of a new connection. They call {@link Lane#opened} once it can take requests. */
    void install(ChannelPipeline pipeline, Lane lane);
}
