package loopmark.clienthttp.request;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/** Activates {@code device-0}, {@code device-1} and so on in turn, each always with its own key. */
public final class DeviceActivations implements Workload {
    public static final String CONTENT_TYPE = "application/json";

    private static final byte[] BEFORE_SERIAL = "{\"devSn\":\"device-".getBytes(US_ASCII);
    private static final byte[] BEFORE_KEY = "\",\"devKey\":\"key-".getBytes(US_ASCII);
    private static final byte[] END = "\"}".getBytes(US_ASCII);

    private final ByteBuf body = Unpooled.buffer();
    private final int devices;
    private int next;

    /** Starts at device {@code first}, so that event loops need not activate the same device at the same time. */
    public DeviceActivations(int devices, int first) {
        this.devices = devices;
        next = first;
    }

    @Override
    public int advance() {
        int device = next;
        next = (device + 1) % devices;
        Decimal.write(body.clear().writeBytes(BEFORE_SERIAL), device);
        Decimal.write(body.writeBytes(BEFORE_KEY), device);
        body.writeBytes(END);
        return device;
    }

    @Override
    public ByteBuf body() {
        return body;
    }

    /** The reply is a random token. */
    @Override
    public @Nullable ByteBuf expectedReply(int key) {
        return null;
    }
}
