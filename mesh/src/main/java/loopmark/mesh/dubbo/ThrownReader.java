package loopmark.mesh.dubbo;

import io.netty.handler.codec.CorruptedFrameException;
import java.util.ArrayList;
import java.util.List;

/** Finds the class and message of a serialised exception by stepping over its other fields. It loads no class. */
final class ThrownReader {
    private static final int MAX_DEPTH = 200;

    private record Definition(String name, List<String> fields) {}

    private final List<Definition> definitions = new ArrayList<>();
    private final HessianReader in;

    ThrownReader(HessianReader in) {
        this.in = in;
    }

    /** As {@link Throwable#toString()} would put it. */
    String describe() {
        Definition thrown = definitionOf(nextTag());
        for (String field : thrown.fields()) {
            if (field.equals("detailMessage") && HessianReader.isString(in.peek())) {
                return thrown.name() + ": " + in.readString();
            }
            skipValue(0);
        }
        return thrown.name();
    }

    /** Class definitions stand before the first value that needs them. */
    private int nextTag() {
        int tag = in.readByte();
        for (; tag == 'C'; tag = in.readByte()) {
            String name = in.readString();
            List<String> fields = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                fields.add(in.readString());
            }
            definitions.add(new Definition(name, fields));
        }
        return tag;
    }

    private Definition definitionOf(int tag) {
        int index = tag == 'O' ? in.readInt() : tag < 0x70 ? tag - 0x60 : -1;
        if (index < 0 || index >= definitions.size()) {
            throw HessianReader.unexpected(tag, "an object");
        }
        return definitions.get(index);
    }

    private void skipValue(int depth) {
        if (depth > MAX_DEPTH) {
            throw new CorruptedFrameException("hessian2 values are nested too deeply");
        }
        if (in.readScalar() != null) {
            return;
        }
        int tag = nextTag();
        switch (tag) {
            case 'D', 'J' -> in.skip(8); // double, date
            case 'K', 0x5f -> in.skip(4); // date in minutes, double in thousandths
            case 0x5b, 0x5c -> {} // 0.0 and 1.0
            case 0x5d, 0x5e -> in.skip(tag - 0x5c); // doubles of one and two bytes
            case 'Q' -> in.readInt(); // reference
            case 'H', 'W' -> skipUntilEnd(depth); // map, list
            case 'M', 'U' -> skipUntilEnd(depth); // the same with a type, which is one more value
            case 'X' -> skipValues(in.readInt(), depth); // list with a length
            case 'V' -> {
                skipValues(1, depth);
                skipValues(in.readInt(), depth);
            }
            case 'A' -> { // binary, with more to follow
                in.skip(in.readShort());
                skipValues(1, depth);
            }
            case 'B' -> in.skip(in.readShort());
            default -> skipCompact(tag, depth);
        }
    }

    /** The values whose tag holds their length or class. */
    private void skipCompact(int tag, int depth) {
        if (tag >= 0x20 && tag < 0x30) {
            in.skip(tag - 0x20);
        } else if (tag >= 0x34 && tag < 0x38) {
            in.skip(((tag - 0x34) << 8) + in.readByte());
        } else if (tag >= 0x70 && tag < 0x78) {
            skipValues(1 + tag - 0x70, depth);
        } else if (tag >= 0x78 && tag < 0x80) {
            skipValues(tag - 0x78, depth);
        } else {
            skipValues(definitionOf(tag).fields().size(), depth);
        }
    }

    private void skipValues(int count, int depth) {
        for (int i = 0; i < count; i++) {
            skipValue(depth + 1);
        }
    }

    private void skipUntilEnd(int depth) {
        while (in.peek() != 'Z') {
            skipValue(depth + 1);
        }
        in.skip(1);
    }
}
