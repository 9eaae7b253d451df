package loopmark.clienthttp.request;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.random.RandomGenerator;

/** Mesh calls of {@code hash}, each with a new random string, whose {@link String#hashCode} is the right reply. */
public final class HashCalls implements Workload {
    public static final String CONTENT_TYPE = "application/x-www-form-urlencoded";

    private static final int LONGEST_PARAMETER = 1023;
    private static final byte[] ALPHABET =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789".getBytes(US_ASCII);
    private static final byte[] FORM = ("interface=com.alibaba.dubbo.performance.demo.provider.IHelloService"
                    + "&method=hash&parameterTypesString=Ljava%2Flang%2FString%3B&parameter=")
            .getBytes(US_ASCII);

    private final ByteBuf body = Unpooled.buffer().writeBytes(FORM);
    private final ByteBuf reply = Unpooled.buffer();
    private final RandomGenerator random;

    public HashCalls(RandomGenerator random) {
        this.random = random;
    }

    /** The key is the hash itself. */
    @Override
    public int advance() {
        body.writerIndex(FORM.length);
        int hash = 0;
        for (int left = random.nextInt(LONGEST_PARAMETER + 1); left > 0; left--) {
            byte letter = ALPHABET[random.nextInt(ALPHABET.length)];
            body.writeByte(letter);
            hash = 31 * hash + letter;
        }
        return hash;
    }

    @Override
    public ByteBuf body() {
        return body;
    }

    @Override
    public ByteBuf expectedReply(int key) {
        Decimal.write(reply.clear(), key);
        return reply;
    }
}
