package loopmark.activation.service;

import static loopmark.activation.service.Gateway.outcomes;
import static loopmark.activation.service.Gateway.token;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import loopmark.activation.service.Gateway.Device;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What holds for every pair of stores and every way to call them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ActivationContract {
    Gateway gateway;

    /** A gateway on stores that have no devices yet. */
    abstract Gateway open();

    @BeforeAll
    void start() {
        gateway = open();
    }

    @AfterAll
    void stop() {
        if (gateway != null) {
            gateway.close();
        }
    }

    @Test
    void onlyTheLatestTokenIsValid() {
        String first = token(gateway.activate("latest", "key"));
        assertThat(gateway.verify("latest", first)).isEqualTo(new Outcome(200, "{\"ok\":true}"));
        String second = token(gateway.activate("latest", "key"));
        assertThat(gateway.verify("latest", first).status()).isEqualTo(403);
        assertThat(gateway.verify("latest", second).status()).isEqualTo(200);
        assertThat(gateway.verify("never-seen", second).status()).isEqualTo(403);
    }

    @Test
    void anotherKeyIsRefusedAndChangesNothing() {
        String token = token(gateway.activate("owned", "key"));
        assertThat(gateway.activate("owned", "other")).isEqualTo(Outcome.WRONG_KEY);
        assertThat(gateway.verify("owned", token).status()).isEqualTo(200);
        assertThat(gateway.activate("owned", "key").status()).isEqualTo(200);
    }

    @Test
    void aBadFieldIsNamed() {
        assertThat(gateway.activate("bad", "")).isEqualTo(new Outcome(400, "{\"error\":\"devKey is empty\"}"));
        assertThat(gateway.verify("bad", "")).isEqualTo(new Outcome(400, "{\"error\":\"pt is empty\"}"));
    }

    @Test
    void exactlyOneKeyWinsANewDevice() {
        List<Device> rivals = IntStream.range(0, 8)
                .mapToObj(i -> new Device("contested", "key-" + i))
                .toList();
        List<Outcome> outcomes = outcomes(gateway.send(rivals));
        assertThat(outcomes).extracting(Outcome::status).containsOnly(200, 403).containsOnlyOnce(200);
        assertThat(outcomes(gateway.send(rivals)))
                .extracting(Outcome::status)
                .isEqualTo(outcomes.stream().map(Outcome::status).toList());
    }

    @Test
    void simultaneousCallsOfOneDeviceEndAsIfInTurn() {
        List<Device> calls = Collections.nCopies(8, new Device("hot", "key"));
        List<CompletableFuture<Outcome>> fromTwoLoops = new ArrayList<>(gateway.send(calls));
        fromTwoLoops.addAll(gateway.send(calls));
        List<String> tokens =
                outcomes(fromTwoLoops).stream().map(Gateway::token).toList();
        assertThat(tokens).doesNotHaveDuplicates();
        assertThat(tokens.stream().map(token -> gateway.verify("hot", token).status()))
                .containsOnly(200, 403)
                .containsOnlyOnce(200);
    }

    @Test
    void eachCallOfAMixedBatchGetsItsOwnAnswer() {
        outcomes(gateway.send(List.of(new Device("mixed-a", "a"), new Device("mixed-b", "b"))));
        List<Outcome> outcomes = outcomes(gateway.send(List.of(
                new Device("mixed-a", "b"),
                new Device("mixed-a", "a"),
                new Device("mixed-new", "new"),
                new Device("mixed-b", "a"),
                new Device("mixed-b", "b"))));
        assertThat(outcomes).extracting(Outcome::status).containsExactly(403, 200, 200, 403, 200);
        assertThat(gateway.verify("mixed-a", token(outcomes.get(1))).status()).isEqualTo(200);
        assertThat(gateway.verify("mixed-new", token(outcomes.get(2))).status()).isEqualTo(200);
        assertThat(gateway.verify("mixed-b", token(outcomes.get(4))).status()).isEqualTo(200);
    }

    @Test
    void anyTextIsData() {
        List<Device> devices = List.of(
                        "$ne",
                        "{\"$gt\":\"\"}",
                        "a.b",
                        "*",
                        "{tag}",
                        "a\r\nPING\r\n",
                        "n\0a",
                        "n\0b",
                        "设备😀",
                        "?",
                        " ",
                        "Case",
                        "case",
                        "\u00e9",
                        "e\u0301")
                .stream()
                .map(text -> new Device(text, text + "!"))
                .toList();
        outcomes(gateway.send(devices)).forEach(Gateway::token);
        List<Outcome> again = outcomes(gateway.send(devices));
        for (int i = 0; i < devices.size(); i++) {
            String devSn = devices.get(i).devSn();
            assertThat(gateway.verify(devSn, token(again.get(i))).status())
                    .as(devSn)
                    .isEqualTo(200);
        }
    }
}
