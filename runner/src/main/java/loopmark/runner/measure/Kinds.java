package loopmark.runner.measure;

import java.util.List;
import loopmark.runner.endurance.ChurnKind;
import loopmark.runner.endurance.HoldKind;
import loopmark.runner.endurance.SoakKind;
import loopmark.runner.jmh.JmhKind;
import loopmark.runner.scenario.Scenario;

/** Every kind of scenario. */
public final class Kinds {
    private static final List<Kind> ALL = List.of(
            new RoundsKind(),
            new StepsKind(),
            new SearchKind(),
            new JmhKind(),
            new HoldKind(),
            new ChurnKind(),
            new SoakKind());

    private Kinds() {}

    public static List<String> names() {
        return ALL.stream().map(Kind::name).toList();
    }

    public static Kind of(Scenario scenario) {
        return ALL.get(names().indexOf(scenario.kind()));
    }
}
