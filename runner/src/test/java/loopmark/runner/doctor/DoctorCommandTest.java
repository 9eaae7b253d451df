package loopmark.runner.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import loopmark.core.cli.Program;
import org.junit.jupiter.api.Test;

class DoctorCommandTest {
    private final StringWriter printed = new StringWriter();

    @Test
    void givesThisHostsFactsAndTheGoalsAsJson() throws IOException {
        assertThat(run("--json", "--connections", "1000000", "--udp-buffer", "10MiB"))
                .isZero();

        JsonNode json = new ObjectMapper().readTree(printed.toString());
        assertThat(json.at("/facts/jdk/version").asText()).isEqualTo(System.getProperty("java.version"));
        assertThat(json.at("/goals/0/hitFirst")).isEqualTo(json.at("/connectionCeiling/name"));
        assertThat(json.at("/goals/1/wanted").asLong()).isEqualTo(10 << 20);
    }

    @Test
    void refusesAGoalThatMakesNoSense() {
        assertThat(run("--connections", "0")).isEqualTo(2);
        assertThat(run("--udp-buffer", "4GiB")).isEqualTo(2);
        assertThat(printed.toString()).contains("--connections must be", "--udp-buffer must be");
    }

    private int run(String... arguments) {
        PrintWriter writer = new PrintWriter(printed);
        return Program.commandLine(new DoctorCommand())
                .setOut(writer)
                .setErr(writer)
                .execute(arguments);
    }
}
