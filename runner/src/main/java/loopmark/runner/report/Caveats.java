package loopmark.runner.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import loopmark.runner.results.Limit;
import loopmark.runner.results.Problems;
import loopmark.runner.results.ScenarioResult;
import loopmark.runner.results.VariantResult;

/** What a reader should know before trusting a scenario's valid numbers. Variants that share a caveat share a line. */
final class Caveats {
    private final Map<Sentence, List<String>> affected = new LinkedHashMap<>();

    private Caveats() {}

    static List<Sentence> of(ScenarioResult scenario) {
        Caveats caveats = new Caveats();
        scenario.variants().forEach(caveats::collect);
        List<Sentence> all = new ArrayList<>();
        caveats.affected.forEach((caveat, names) -> {
            boolean everyone =
                    names.size() > 1 && names.size() == scenario.variants().size();
            String who = everyone ? "All variants" : String.join(", ", names);
            all.add(new Sentence(caveat.tone(), who + ": " + caveat.text()));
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
        affected.computeIfAbsent(new Sentence(tone, text), unused -> new ArrayList<>())
                .add(variant.name());
    }
}
