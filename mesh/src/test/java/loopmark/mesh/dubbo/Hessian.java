package loopmark.mesh.dubbo;

import com.alibaba.com.caucho.hessian.io.Hessian2Input;
import com.alibaba.com.caucho.hessian.io.Hessian2Output;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Dubbo's own hessian2 library, as the oracle for ours. */
public final class Hessian {
    private Hessian() {}

    public static byte[] write(Object... values) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Hessian2Output out = new Hessian2Output(bytes);
        try {
            for (Object value : values) {
                out.writeObject(value);
            }
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static List<Object> read(byte[] bytes, int count) {
        Hessian2Input in = new Hessian2Input(new ByteArrayInputStream(bytes));
        List<Object> values = new ArrayList<>();
        try {
            while (values.size() < count) {
                values.add(in.readObject());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return values;
    }

    /** A Dubbo frame whose body is these values. */
    public static byte[] frame(int flags, int status, long id, Object... values) {
        byte[] body = write(values);
        return ByteBuffer.allocate(16 + body.length)
                .putShort((short) 0xdabb)
                .put((byte) flags)
                .put((byte) status)
                .putLong(id)
                .putInt(body.length)
                .put(body)
                .array();
    }
}
