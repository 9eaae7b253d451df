package loopmark.mesh.dubbo;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import loopmark.core.cli.UsageError;

/** A service as its provider exports it. Callers and the registry know it by {@code name} alone. */
public record DubboService(String group, String name, String version) {
    private static final Pattern KEY = Pattern.compile("(?:([^/:\\s]+)/)?([^/:\\s]+)(?::([^/:\\s]+))?");

    /** Reads Dubbo's own notation, {@code [group/]interface[:version]}. */
    public static DubboService parse(String key) {
        Matcher parts = KEY.matcher(key);
        if (!parts.matches()) {
            throw new UsageError("--service must be [GROUP/]INTERFACE[:VERSION]: '" + key + "'");
        }
        return new DubboService(
                Objects.requireNonNullElse(parts.group(1), ""),
                parts.group(2),
                Objects.requireNonNullElse(parts.group(3), "0.0.0"));
    }
}
