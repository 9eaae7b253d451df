package loopmark.runner.imports;

import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import loopmark.core.cli.Failure;
import loopmark.core.cli.UsageError;
import loopmark.runner.report.ReportCommand;
import loopmark.runner.report.TerminalTable;
import loopmark.runner.results.Results;
import loopmark.runner.results.ResultsFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code loopmark import}. */
@Command(
        name = "import",
        description = "Turns saved wrk, wrk2, ab or h2load output into results and reports.",
        footerHeading = "%nExample:%n",
        footer = "  loopmark import before.txt after.txt --out results/imported")
public final class ImportCommand implements Callable<Integer> {
    private static final String COMMAND = "loopmark import";

    @Spec
    private CommandSpec spec;

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "Text with one or more runs; the first is the baseline.")
    private List<Path> files = List.of();

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "The folder for the results.")
    private Path out = Path.of("");

    @Override
    public Integer call() {
        Importer importer = new Importer();
        files.forEach(importer::add);
        List<String> mistakes = importer.mistakes();
        if (importer.isEmpty()) {
            throw new Failure(String.join("; ", mistakes));
        }
        refuseToReplaceARun();
        String command = COMMAND + " "
                + String.join(" ", files.stream().map(Path::toString).toList());
        Results results = new Results(Instant.now(), command, Map.of(), mistakes, List.of(importer.result()));
        ReportCommand.save(results, out, spec.commandLine().getOut());

        PrintWriter err = spec.commandLine().getErr();
        mistakes.forEach(mistake -> err.println(TerminalTable.printable(mistake)));
        err.flush();
        return mistakes.isEmpty() ? 0 : 1;
    }

    /** An import can be made again from its files; a measured run cannot. */
    private void refuseToReplaceARun() {
        if (Files.exists(out.resolve(ResultsFile.NAME))
                && !ReportCommand.open(out).command().startsWith(COMMAND)) {
            throw new UsageError(out + " holds the results of a run; give --out another folder");
        }
    }
}
