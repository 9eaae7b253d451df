package loopmark.runner.results;

import org.jspecify.annotations.Nullable;

/**
 * How a metric grows along a scenario's axis, from a straight line through one series of steps.
 *
 * @param slope the metric's units for each unit of the axis
 * @param measuredTo the highest step that the line is drawn from
 */
public record Trend(
        String series,
        String metric,
        Estimate slope,
        double measuredTo,
        @Nullable Projection projection) {
    /** Where the line would be at a point that was not measured. */
    public record Projection(double at, double value) {}
}
