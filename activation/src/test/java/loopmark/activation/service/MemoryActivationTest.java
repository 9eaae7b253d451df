package loopmark.activation.service;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MemoryActivationTest extends ActivationContract {
    @Override
    Gateway open() {
        return Gateway.start("");
    }

    @Test
    void aFullStoreRefusesNewDevicesAndKeepsTheOld() {
        try (Gateway small = Gateway.start("--memory-devices 1")) {
            assertThat(small.activate("first", "key").status()).isEqualTo(200);
            assertThat(small.activate("second", "key"))
                    .isEqualTo(new Outcome(503, "{\"error\":\"the memory store of devices is full\"}"));
            assertThat(small.activate("first", "other").status()).isEqualTo(403);
            assertThat(small.activate("first", "key").status()).isEqualTo(200);
        }
    }
}
