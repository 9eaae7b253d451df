package loopmark.clienthttp.request;

import java.util.List;
import java.util.stream.Stream;
import loopmark.clienthttp.net.Target;
import loopmark.core.cli.UsageError;

/** All of a request but its body, the same for every request of a run. */
public record RequestHead(String method, Target target, List<Header> headers) {
    public RequestHead {
        if (!Header.isToken(method)) {
            throw new UsageError("--method must be one word, such as GET or POST");
        }
    }

    /** Adds a header, unless the user gave one of that name. */
    public RequestHead withDefault(String name, String value) {
        if (headers.stream().anyMatch(header -> header.is(name))) {
            return this;
        }
        return new RequestHead(
                method,
                target,
                Stream.concat(headers.stream(), Stream.of(new Header(name, value)))
                        .toList());
    }

    /** The Host header: the user's, or else the URL's. */
    public String authority() {
        return headers.stream()
                .filter(header -> header.is("Host"))
                .map(Header::value)
                .findFirst()
                .orElse(target.authority());
    }

    public List<Header> headersButHost() {
        return headers.stream().filter(header -> !header.is("Host")).toList();
    }

    /** Whether servers want to be told the length of a body even when it is empty. */
    public boolean announcesEmptyBody() {
        return method.equals("POST") || method.equals("PUT") || method.equals("PATCH");
    }
}
