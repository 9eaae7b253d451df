package loopmark.runner.results;

import org.jspecify.annotations.Nullable;

/**
 * One metric of a variant against its baseline.
 *
 * @param ratio variant ÷ baseline; absent when either was zero in some round
 * @param difference variant − baseline, in the metric's unit
 * @param detectablePercent the smallest difference that these rounds would have shown four times in five
 */
public record Comparison(
        @Nullable Estimate ratio,
        Estimate difference,
        Verdict verdict,
        @Nullable Double detectablePercent) {}
