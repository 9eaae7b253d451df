package loopmark.runner.driver;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import loopmark.core.cli.Units;
import loopmark.runner.imports.ToolOutput;
import loopmark.runner.launch.Cores;
import loopmark.runner.launch.Job;
import loopmark.runner.launch.Unavailable;

/** One run of wrk, ab or h2load: what it printed, and the CPU time that it took. */
record ToolRun(String tool, List<String> lines, Tally.Sender sender) {
    /** A process that has ended has no counters left to read, but its shell knows what it used. */
    private static final List<String> TIMED = List.of("sh", "-c", "\"$@\" && echo && times", "timed");

    private static final Pattern TIME = Pattern.compile("(\\d+)m([\\d.]+)s");

    static ToolRun of(Shot shot, String tool, List<String> arguments, Map<String, String> environment, int threads) {
        List<String> command = new ArrayList<>();
        command.add(shot.host().find(tool).orElseThrow(() -> Unavailable.program(tool)));
        command.addAll(arguments);
        String line = shot.raw().redactor().command(shot.launch(command, environment));

        Map<String, String> plainLocale = new HashMap<>(environment);
        plainLocale.put("LC_ALL", "C");
        command.addAll(0, TIMED);
        try (Job job = new Job(shot.host(), shot.launch(command, plainLocale), shot.raw(), shot.label())) {
            OptionalInt status = job.awaitExit(shot.patience());
            if (status.isEmpty()) {
                throw new DriverFailure(tool + " did not end within " + Units.format(shot.patience()));
            }
            if (status.getAsInt() != 0) {
                throw new DriverFailure(tool + " " + job.fate());
            }
            List<String> lines = job.unreadLines();
            double cpuSeconds = TIME.matcher(lines.get(lines.size() - 1))
                    .results()
                    .mapToDouble(time -> 60.0 * Long.parseLong(time.group(1)) + Double.parseDouble(time.group(2)))
                    .sum();
            double cores = Math.min(threads, Cores.available(shot.host().machine(), shot.cpus()));
            return new ToolRun(tool, lines, new Tally.Sender(shot.host(), shot.cpus(), cores, cpuSeconds, 0, line));
        }
    }

    /** Reads the tool's report as {@code import} would. */
    Tally tally() {
        try {
            Tally tally = Tally.of(ToolOutput.single(String.join("\n", lines)).build(0));
            tally.senders.add(sender);
            return tally;
        } catch (IllegalArgumentException e) {
            throw new DriverFailure("the output of " + tool + " cannot be read: " + e.getMessage());
        }
    }
}
