package loopmark.serverudp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import loopmark.core.udp.SeqReader;
import org.junit.jupiter.params.provider.MethodSource;

/** The server finds a {@code seq} exactly when Jackson's tree has one. */
class SeqFuzzTest {
    private static final ObjectMapper JACKSON = new ObjectMapper(JsonFactory.builder()
                    .disable(JsonFactory.Feature.CHARSET_DETECTION)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNumberLength(Integer.MAX_VALUE)
                            .maxNestingDepth(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private final SeqReader reader = new SeqReader();

    static Stream<byte[]> seeds() {
        return Stream.of(
                        "{'seq':1}",
                        " {\t'seq' : -0 }\r\n",
                        "{'devSn':'add','seq':123456789012345678901234567890,'n':4}",
                        "{'seq':1,'seq':2}",
                        "{'seq':1,'seq':'2'}",
                        "{'s\\u0065q':3}",
                        "{'a':[{'seq':1}],'é':null,'seq':4}",
                        "{'a':{'seq':1}}",
                        "{'a':'\\'seq\\':1'}",
                        "{'seq':01}",
                        "{'seq':1e3}",
                        "{'seq':-}",
                        "{'seq':1,}",
                        "{'seq':1}{}",
                        "{'seq':1",
                        "[{'seq':1}]",
                        "{}",
                        "{")
                .map(json -> json.replace('\'', '"').getBytes(UTF_8));
    }

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "3m")
    void agreesWithJackson(byte[] datagram) {
        // What lies behind a datagram in the buffer must not complete it.
        byte[] buffer = Arrays.copyOf(datagram, datagram.length + 1);
        buffer[datagram.length] = '}';

        Optional<BigInteger> found =
                reader.read(buffer, datagram.length) ? Optional.of(new BigInteger(reader.text())) : Optional.empty();

        // Jackson is stricter about broken UTF-8 in a value that it keeps than in one that it skips.
        if (ByteBufUtil.isText(Unpooled.wrappedBuffer(datagram), UTF_8)) {
            assertThat(found).isEqualTo(seqOfTree(datagram));
        }
    }

    private static Optional<BigInteger> seqOfTree(byte[] datagram) {
        try {
            return Optional.of(JACKSON.readTree(datagram).path("seq"))
                    .filter(JsonNode::isIntegralNumber)
                    .map(JsonNode::bigIntegerValue);
        } catch (IOException notJson) {
            return Optional.empty();
        }
    }
}
