package loopmark.http.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import loopmark.http.Wire;
import loopmark.http.connection.Codec;
import loopmark.http.route.ReplyHead;

/** Holds the tuned codec to what Netty's decoder makes of the same bytes, cut at the same places. */
final class CodecOracle {
    /** The requests that reached the route, and the bytes that came back. */
    record Outcome(List<String> requests, String replies, boolean open) {}

    private CodecOracle() {}

    static void assertSameOutcome(byte[] input, int readSize) {
        Outcome tuned = serve(Codec.TUNED, input, readSize);
        Outcome stock = serve(Codec.STOCK, input, readSize);
        String description = "reads of " + readSize + ": " + new String(input, ISO_8859_1).replace("\r", "\\r");
        if (tuned.open() && !stock.open() && !stock.replies().equals(tuned.replies())) {
            // Netty judges line by line and the tuned parser waits for the whole head, so it may refuse later.
            assertThat(tuned.requests()).as(description).isEqualTo(stock.requests());
            assertThat(stock.replies()).as(description).startsWith(tuned.replies());
        } else {
            assertThat(tuned).as(description).isEqualTo(stock);
        }
    }

    static Outcome serve(Codec codec, byte[] input, int readSize) {
        List<String> requests = new ArrayList<>();
        try (Wire wire = new Wire(codec, request -> {
            requests.add(String.join(
                    "|",
                    request.method().name(),
                    request.target(),
                    request.path(),
                    request.version().toString(),
                    request.headers().stream()
                            // Netty rewrites this one, dropping its leading zeros.
                            .filter(header -> !header.getKey().equalsIgnoreCase("content-length"))
                            .map(header -> header.getKey() + "=" + header.getValue())
                            .toList()
                            .toString(),
                    request.body().toString(ISO_8859_1)));
            return ReplyHead.OK_TEXT.reply("reply " + requests.size());
        })) {
            return new Outcome(requests, wire.send(input, readSize).text(), wire.isOpen());
        }
    }
}
