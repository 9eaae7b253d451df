package loopmark.runner.doctor;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;

/**
 * How to lift a limit.
 *
 * @param sysctl the new values of kernel settings, by name
 * @param limits lines for limits.d
 * @param advice what no setting can do; may be empty
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
record Remedy(Map<String, String> sysctl, List<String> limits, String advice) {
    static Remedy advice(String advice) {
        return new Remedy(Map.of(), List.of(), advice);
    }

    /** The only way to advise a kernel setting, so that none is advised that this kernel lacks. */
    static Remedy set(HostFacts facts, String name, Object value) {
        return new Remedy(facts.sysctl().containsKey(name) ? Map.of(name, value.toString()) : Map.of(), List.of(), "");
    }

    Remedy and(String more) {
        return new Remedy(sysctl, limits, more);
    }
}
