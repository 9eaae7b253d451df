package loopmark.activation.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import loopmark.core.cli.Failure;
import loopmark.core.cli.UsageError;
import loopmark.testkit.Ports;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ActivationOptionsTest {
    private static final Map<String, String> ENVIRONMENT = Map.of(
            "LOOPMARK_REDIS", "rediss://app:s3cret@127.0.0.1:6380",
            "LOOPMARK_MONGO", "mongodb://app:s3cret@127.0.0.1/fleet?tls=true&journal=true");

    @Test
    void urisComeFromTheEnvironmentAndAreShownWithoutPasswords() {
        ActivationConfig config = new ActivationOptions().toConfig(ENVIRONMENT);
        assertThat(config.settings())
                .containsEntry("redis", "rediss://app:***@127.0.0.1:6380")
                .containsEntry("mongoDatabase", "fleet")
                .containsEntry("mongoJournal", true);
        assertThat(config + " " + config.settings()).doesNotContain("s3cret");
    }

    @Test
    void flagsOverrideTheEnvironment() {
        ActivationConfig config =
                Gateway.options("--redis memory --mongo-database own").toConfig(ENVIRONMENT);
        assertThat(config.settings()).containsEntry("redis", "memory").containsEntry("mongoDatabase", "own");
    }

    @ParameterizedTest
    @CsvSource({
        "--redis redis://:s3cret%zz@127.0.0.1, --redis must be a URI",
        "--redis 127.0.0.1:6379, --redis must be a URI",
        "--mongo mongodb://app:s3cret/x@127.0.0.1, --mongo must be a URI",
        "--mongo mongodb://127.0.0.1/?w=0, must not have w=0",
        "--mongo mongodb://127.0.0.1 --mongo-database a.b, --mongo-database",
        "--store-timeout 0s, --store-timeout",
        "--session-ttl 10us, --session-ttl",
        "--store-max-in-flight 0, --store-max-in-flight",
        "--memory-devices 0, --memory-devices"
    })
    void aBadValueNamesItsFlag(String flags, String message) {
        assertThatThrownBy(() -> Gateway.config(flags))
                .isInstanceOf(UsageError.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("s3cret");
    }

    @ParameterizedTest
    @CsvSource({"--redis redis://app:s3cret@, Redis", "--mongo mongodb://app:s3cret@, MongoDB"})
    void anUnreachableStoreIsOneLine(String flag, String store) {
        assertThatThrownBy(() -> Gateway.start(flag + "127.0.0.1:" + Ports.free()))
                .isInstanceOf(Failure.class)
                .hasMessageStartingWith("cannot use " + store + " at ")
                .hasMessageContaining("refused")
                .hasMessageNotContainingAny("s3cret", "\n");
    }
}
