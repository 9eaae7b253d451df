package loopmark.clienthttp.hold;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.OptionalLong;
import java.util.UUID;

/** The text that is published. It says when it was sent, and by whom: other clients may share the topic. */
final class Messages {
    private final String prefix = "loopmark " + UUID.randomUUID() + " ";

    byte[] publishedAt(long nanos) {
        return (prefix + nanos).getBytes(US_ASCII);
    }

    /** When the message that ends {@code text} was published, if it is one of ours. */
    OptionalLong timeOf(String text) {
        int start = text.indexOf(prefix);
        try {
            return start < 0
                    ? OptionalLong.empty()
                    : OptionalLong.of(Long.parseLong(
                            text.substring(start + prefix.length()).strip()));
        } catch (NumberFormatException damaged) {
            return OptionalLong.empty();
        }
    }
}
