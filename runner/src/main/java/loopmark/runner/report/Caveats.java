package loopmark.runner.report;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import loopmark.runner.results.Limit;
import loopmark.runner.results.Problems;
import loopmark.runner.results.ScenarioResult;
import loopmark.runner.results.VariantResult;

/** What a reader should know before trusting a scenario's valid numbers. Variants that share a caveat share a line. */
final class Caveats {
    /** The first wording of a caveat, and the variants that have it with these or other figures. */
    private record Shared(Sentence first, List<String> names, Set<String> wordings) {}

    private final Map<String, Shared> affected = new LinkedHashMap<>();

    private Caveats() {}

    static List<Sentence> of(ScenarioResult scenario) {
        Caveats caveats = new Caveats();
        scenario.variants().forEach(caveats::collect);
        List<Sentence> all = new ArrayList<>();
        caveats.affected.values().forEach(shared -> {
            List<String> names = shared.names();
            boolean everyone =
                    names.size() > 1 && names.size() == scenario.variants().size();
            String who = everyone ? "All variants" : String.join(", ", names);
            String whose = shared.wordings().size() > 1 ? " (figures of " + names.get(0) + ")" : "";
            all.add(new Sentence(
                    shared.first().tone(), who + whose + ": " + shared.first().text()));
        });
        scenario.notes().forEach(note -> all.add(new Sentence("plain", note)));
        return all;
    }

    private void collect(VariantResult variant) {
        for (String code : variant.problems()) {
            if (!Problems.invalidates(code)) {
                add(variant, "caution", variant.explanations().getOrDefault(code, code));
            }
        }
        Limit limit = variant.limitedBy();
        if (variant.valid() && (limit == Limit.GENERATOR || limit == Limit.SHARED_CPU)) {
            String meaning = limit.meaning();
            add(variant, "caution", Character.toUpperCase(meaning.charAt(0)) + meaning.substring(1) + ".");
        }
        variant.setup().notes().forEach(note -> add(variant, "plain", note));
    }

    private void add(VariantResult variant, String tone, String text) {
        String gist = tone.equals("caution") ? text.replaceAll("\\d[\\d,.]*", "") : text;
        Shared shared = affected.computeIfAbsent(
                gist, unused -> new Shared(new Sentence(tone, text), new ArrayList<>(), new HashSet<>()));
        shared.names().add(variant.name());
        shared.wordings().add(text);
    }
}
