package loopmark.mesh.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;

/** A method of a service, with both names also as the UTF-8 that goes on the wire. */
public final class Operation {
    public static final int MAX_NAME_BYTES = 1024;

    /** The descriptor of the only parameter list that agents carry: one string. */
    public static final String PARAMETER_TYPES = "Ljava/lang/String;";

    private final byte[] serviceBytes;
    private final byte[] methodBytes;
    private final String service;
    private final String method;

    public Operation(String service, String method) {
        this(service.getBytes(UTF_8), method.getBytes(UTF_8));
    }

    public Operation(byte[] service, byte[] method) {
        serviceBytes = checked("interface", service);
        methodBytes = checked("method", method);
        this.service = new String(service, UTF_8);
        this.method = new String(method, UTF_8);
    }

    public String service() {
        return service;
    }

    public String method() {
        return method;
    }

    public int serviceLength() {
        return serviceBytes.length;
    }

    public int methodLength() {
        return methodBytes.length;
    }

    public void writeNames(ByteBuf out) {
        out.writeBytes(serviceBytes).writeBytes(methodBytes);
    }

    private static byte[] checked(String field, byte[] name) {
        if (name.length == 0 || name.length > MAX_NAME_BYTES) {
            throw new BadCall(field + " must have 1 to " + MAX_NAME_BYTES + " bytes, not " + name.length);
        }
        return name;
    }

    /**
     * Reads operations from buffers, for one thread. Remembering the last one saves two Strings and their hashes
     * when it comes again, and costs a comparison when it does not.
     */
    public static final class Reader {
        private Operation last = new Operation("-", "-");

        public Operation read(ByteBuf in, int serviceAt, int serviceLength, int methodAt, int methodLength) {
            if (!Utf8.equal(in, serviceAt, serviceLength, last.serviceBytes)
                    || !Utf8.equal(in, methodAt, methodLength, last.methodBytes)) {
                last = new Operation(
                        ByteBufUtil.getBytes(in, serviceAt, serviceLength),
                        ByteBufUtil.getBytes(in, methodAt, methodLength));
            }
            return last;
        }
    }
}
