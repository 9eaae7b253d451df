package loopmark.mesh.cli;

import loopmark.core.cli.Program;
import picocli.CommandLine.Command;

/** mesh.jar. */
@Command(
        name = "mesh",
        description = "A pair of agents that carry HTTP calls to Apache Dubbo providers.",
        subcommands = {ConsumerCommand.class, ProviderCommand.class},
        footer = {
            "",
            "Example:",
            "  java -jar mesh.jar provider-agent --provider 127.0.0.1:20880 --service com.example.Hello",
            "  java -jar mesh.jar consumer-agent --agent 127.0.0.1:30000"
        })
public final class Mesh {
    public static void main(String[] args) {
        System.exit(Program.run(new Mesh(), args));
    }
}
