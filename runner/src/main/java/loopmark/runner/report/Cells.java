package loopmark.runner.report;

import java.util.Objects;
import loopmark.runner.report.Table.Cell;
import loopmark.runner.results.Comparison;
import loopmark.runner.results.Estimate;
import loopmark.runner.results.Metric;
import loopmark.runner.results.ScenarioResult;
import loopmark.runner.results.VariantResult;
import loopmark.runner.results.Verdict;
import org.jspecify.annotations.Nullable;

/** The cells that several tables share. */
public final class Cells {
    private Cells() {}

    public static Cell estimate(Metric metric, @Nullable Estimate estimate) {
        return estimate == null
                ? Cell.BLANK
                : Cell.number(Figures.value(metric, estimate.value()), Figures.range(metric, estimate));
    }

    public static Cell ratio(@Nullable Comparison comparison) {
        Estimate ratio = comparison == null ? null : comparison.ratio();
        return ratio(ratio);
    }

    static Cell ratio(@Nullable Estimate ratio) {
        return ratio == null ? Cell.BLANK : Cell.number(Figures.ratio(ratio), Figures.ratioRange(ratio));
    }

    public static Cell verdict(Comparison comparison) {
        return Cell.badge(comparison.verdict().toString(), comparison.verdict().toString(), "");
    }

    public static Cell detectable(@Nullable Comparison comparison) {
        Double percent = comparison == null ? null : comparison.detectablePercent();
        return percent == null ? Cell.BLANK : Cell.number(Figures.percent(percent), "");
    }

    public static Cell invalid() {
        return Cell.badge("invalid", "INVALID", "");
    }

    static Cell difference(Metric metric, Comparison comparison) {
        Cell plain = estimate(metric, comparison.difference());
        return Cell.number((comparison.difference().value() > 0 ? "+" : "") + plain.text(), plain.detail());
    }

    /** A variant's standing: its verdict if it has one, else why not. Cautions are named beside it. */
    static Cell standing(ScenarioResult scenario, VariantResult variant) {
        String problems = String.join(", ", variant.problems());
        if (variant.skipped() != null) {
            return Cell.badge("skipped", "skipped", "");
        }
        if (variant.overshot()) {
            return Cell.badge("skipped", "did not pass", problems);
        }
        if (variant.failed()) {
            return Cell.badge("invalid", "INVALID", problems);
        }
        problems = variant.missed() ? "missed a requirement" + (problems.isEmpty() ? "" : ", " + problems) : problems;
        if (baselineFailed(scenario, variant)) {
            // A search is meant to reach values that the baseline does not pass.
            return scenario.variant(variant.baseline()).orElseThrow().overshot()
                    ? Cell.badge("plain", "valid", problems)
                    : Cell.badge("invalid", "baseline INVALID", problems);
        }
        Comparison comparison = variant.versusBaseline().get(scenario.metric());
        if (comparison != null) {
            Verdict verdict = comparison.verdict();
            return Cell.badge(verdict.toString(), verdict.toString(), problems);
        }
        boolean isBaseline =
                scenario.variants().stream().anyMatch(other -> Objects.equals(other.baseline(), variant.name()));
        return Cell.badge("plain", isBaseline ? "baseline" : "valid", problems);
    }

    static boolean baselineFailed(ScenarioResult scenario, VariantResult variant) {
        return scenario.variant(variant.baseline())
                .filter(VariantResult::failed)
                .isPresent();
    }
}
