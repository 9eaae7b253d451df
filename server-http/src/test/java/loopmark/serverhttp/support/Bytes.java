package loopmark.serverhttp.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Random;

/** Bodies in which a lost, repeated or moved byte shows. */
public final class Bytes {
    private Bytes() {}

    /** Bytes of every value, the same for the same length, one in each character. */
    public static String noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return new String(bytes, ISO_8859_1);
    }
}
