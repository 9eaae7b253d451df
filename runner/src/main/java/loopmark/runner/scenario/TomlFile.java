package loopmark.runner.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** Reads a file of format 1 into a {@link Table}. */
final class TomlFile {
    private final Path file;

    private TomlFile(Path file) {
        this.file = file;
    }

    static Table read(Path file) {
        TomlParseResult parsed = Toml.parse(text(file));
        TomlFile reader = new TomlFile(file);
        if (parsed.hasErrors()) {
            TomlParseError first = parsed.errors().get(0);
            throw new Mistake(reader.at(first.position()), String.valueOf(first.getMessage()));
        }
        Table table = reader.table(parsed, file + ":1");
        if (!table.string("format").orElse("").equals("1")) {
            throw table.mistake("format", "this version reads files that say format = 1");
        }
        return table;
    }

    /** The file's text, whatever its byte-order mark and line ends. */
    static String text(Path file) {
        try (InputStream bytes = Files.newInputStream(file);
                BOMInputStream in = BOMInputStream.builder()
                        .setInputStream(bytes)
                        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                        .get()) {
            Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : UTF_8;
            StringWriter text = new StringWriter();
            new InputStreamReader(in, charset.newDecoder()).transferTo(text);
            return text.toString().replace("\r\n", "\n").replace('\r', '\n');
        } catch (CharacterCodingException e) {
            throw new Mistake(file.toString(), "is not UTF-8 text; save it as UTF-8");
        } catch (NoSuchFileException e) {
            throw new Mistake(file.toString(), "no such file");
        } catch (IOException e) {
            throw new Mistake(file.toString(), "cannot be read: " + e);
        }
    }

    private Table table(TomlTable toml, String where) {
        Map<String, Table.Entry> entries = new LinkedHashMap<>();
        toml.entrySet()
                .forEach(entry -> entries.put(
                        entry.getKey(), entry(entry.getValue(), toml.inputPositionOf(List.of(entry.getKey())))));
        return new Table(entries, where);
    }

    private Table.Entry entry(Object value, @Nullable TomlPosition position) {
        String where = at(position);
        if (value instanceof TomlTable table) {
            return new Table.Entry(table(table, where), where);
        }
        if (value instanceof TomlArray array) {
            List<Table.Entry> items = new ArrayList<>();
            for (int i = 0; i < array.size(); i++) {
                items.add(entry(array.get(i), array.inputPositionOf(i)));
            }
            return new Table.Entry(items, where);
        }
        return new Table.Entry(value.toString(), where);
    }

    private String at(@Nullable TomlPosition position) {
        return position == null ? file.toString() : file + ":" + position.line();
    }
}
