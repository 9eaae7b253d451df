package loopmark.activation.service;

import io.netty.util.concurrent.FastThreadLocal;
import java.nio.ByteBuffer;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Base64;

/** Makes tokens of 128 random bits. Any thread may ask for one. */
final class Tokens {
    private static final int TOKEN_BYTES = 16;
    private static final int TOKENS_PER_DRAW = 64;
    private static final Base64.Encoder BASE64URL = Base64.getUrlEncoder().withoutPadding();

    // The default generator reads /dev/urandom as it goes. This one reads it once, here, and never on an event loop.
    private final SecureRandom random = seededGenerator();

    // Saves the generator's lock and set-up for each token. In exchange a thread holds 1 KiB of future tokens.
    private final FastThreadLocal<ByteBuffer> drawn = new FastThreadLocal<>() {
        @Override
        protected ByteBuffer initialValue() {
            return ByteBuffer.allocate(TOKEN_BYTES * TOKENS_PER_DRAW).limit(0);
        }
    };

    String next() {
        ByteBuffer bytes = drawn.get();
        if (!bytes.hasRemaining()) {
            byte[] fresh = new byte[bytes.capacity()];
            random.nextBytes(fresh);
            bytes.clear().put(fresh).flip();
        }
        byte[] token = new byte[TOKEN_BYTES];
        bytes.get(token);
        return BASE64URL.encodeToString(token);
    }

    private static SecureRandom seededGenerator() {
        try {
            SecureRandom generator = SecureRandom.getInstance("DRBG");
            generator.nextBytes(new byte[1]);
            return generator;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK since 9 has DRBG", e);
        }
    }
}
