package loopmark.clienthttp.http2;

import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.util.AsciiString;
import java.util.Locale;
import java.util.Set;
import loopmark.clienthttp.load.Lane;
import loopmark.clienthttp.load.Protocol;
import loopmark.clienthttp.request.Header;
import loopmark.clienthttp.request.RequestHead;
import loopmark.core.cli.UsageError;

/** HTTP/2: negotiated over TLS, and by prior knowledge without it. */
public final class Http2 implements Protocol {
    private static final Set<String> HTTP1_ONLY = Set.of("connection", "keep-alive", "proxy-connection", "upgrade");

    private final Http2Headers headers = new DefaultHttp2Headers(false);
    private final int streams;

    public Http2(RequestHead head, int streams) {
        this.streams = streams;
        headers.method(AsciiString.of(head.method()))
                .scheme(AsciiString.of(head.target().scheme()))
                .authority(AsciiString.of(head.authority()))
                .path(AsciiString.of(head.target().path()));
        for (Header header : head.headersButHost()) {
            String name = header.name().toLowerCase(Locale.ROOT);
            if (HTTP1_ONLY.contains(name)) {
                throw new UsageError("--header " + header.name() + " is not allowed in HTTP/2");
            }
            headers.add(AsciiString.of(name), AsciiString.of(header.value()));
        }
    }

    @Override
    public String applicationProtocol() {
        return ApplicationProtocolNames.HTTP_2;
    }

    @Override
    public void install(ChannelPipeline pipeline, Lane lane) {
        pipeline.addLast(Http2Session.create(lane, new DefaultHttp2Headers(false).add(headers), streams));
    }
}
