package loopmark.http.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.stream.Stream;
import loopmark.http.connection.Codec;
import org.junit.jupiter.params.provider.MethodSource;

class Http1FuzzTest {
    static Stream<byte[]> seeds() {
        return Stream.of(
                        "GET /a?b HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n",
                        "POST / HTTP/1.0\r\nConnection: keep-alive\r\nContent-Length: 2\r\n\r\nhiHEAD / HTTP/1.0\r\n\r\n",
                        "PUT / HTTP/1.1\r\nHost: h\r\nExpect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n",
                        "GET / HTTP/1.1\r\nHost: h\r\nConnection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\n"
                                + "HTTP2-Settings: AAMAAABk\r\n\r\nPRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0",
                        "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")
                .map(seed -> seed.getBytes(ISO_8859_1));
    }

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "3m")
    void theTunedCodecAgreesWithNetty(byte[] input) {
        String text = input == null ? "" : new String(input, ISO_8859_1);
        if (text.isEmpty()) {
            return;
        }
        for (int readSize : new int[] {input.length, 1 + input.length % 13}) {
            if (text.startsWith("PRI") || text.matches("(?is).*h2c.*")) {
                // The two HTTP/2 codecs write different, equally valid bytes. The wire still fails on a fault or a
                // leak.
                CodecOracle.serve(Codec.TUNED, input, readSize);
            } else {
                CodecOracle.assertSameOutcome(input, readSize);
            }
        }
    }
}
