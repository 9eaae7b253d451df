package loopmark.activation.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.util.concurrent.FastThreadLocal;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/**
 * SHA-256 of a device's serial number and key, each as UTF-8 after its length in four big-endian bytes. It covers the
 * serial number, so a hash identifies its device too: one device's hash never matches another's document.
 */
public record KeyHash(long first, long second, long third, long fourth) {
    private static final FastThreadLocal<MessageDigest> SHA_256 = new FastThreadLocal<>() {
        @Override
        protected MessageDigest initialValue() throws NoSuchAlgorithmException {
            return MessageDigest.getInstance("SHA-256");
        }
    };

    public static KeyHash of(String devSn, String devKey) {
        byte[] serial = devSn.getBytes(UTF_8);
        byte[] key = devKey.getBytes(UTF_8);
        ByteBuffer input = ByteBuffer.allocate(2 * Integer.BYTES + serial.length + key.length);
        input.putInt(serial.length).put(serial).putInt(key.length).put(key).flip();
        MessageDigest sha256 = SHA_256.get();
        sha256.update(input);
        ByteBuffer digest = ByteBuffer.wrap(sha256.digest());
        return new KeyHash(digest.getLong(), digest.getLong(), digest.getLong(), digest.getLong());
    }

    public byte[] toBytes() {
        byte[] bytes = new byte[4 * Long.BYTES];
        ByteBuffer.wrap(bytes).putLong(first).putLong(second).putLong(third).putLong(fourth);
        return bytes;
    }
}
