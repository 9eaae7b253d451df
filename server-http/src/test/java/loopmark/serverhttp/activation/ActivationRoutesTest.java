package loopmark.serverhttp.activation;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpClient;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import loopmark.core.server.Service;
import loopmark.serverhttp.ServerHttp;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ActivationRoutesTest {
    @ParameterizedTest
    @CsvSource({"tuned, HTTP_1_1", "tuned, HTTP_2", "stock, HTTP_1_1", "stock, HTTP_2"})
    void eachOutcomeIsJsonWithItsStatus(String codec, HttpClient.Version version) {
        try (Service server = ServerHttp.start(
                "--port=0", "--codec=" + codec, "--mongo=memory", "--redis=memory", "--memory-devices=1")) {
            Devices devices = new Devices(server.port(), version);
            assertThat(devices.get("/auth/gw/active").statusCode()).isEqualTo(405);

            HttpResponse<String> first = devices.activate("设备", "abc");
            assertThat(first.version()).isEqualTo(version);
            assertJson(first, 200, "\\{\"pt\":\"[\\w-]{22}\"}");
            assertJson(devices.verify("设备", first), 200, "\\{\"ok\":true}");
            assertJson(devices.activate("设备", "other"), 403, "\\{\"error\":\"devKey .*\"}");
            assertJson(devices.activate("second", "abc"), 503, "\\{\"error\":\"the memory store .*\"}");
            assertJson(devices.post("/auth/gw/active", "{\"devSn\":\"a\"}"), 400, ".*devKey is missing.*");
            assertJson(devices.post("/auth/gw/verify", ""), 400, ".*must be a JSON object.*");

            HttpResponse<String> mislabelled = devices.send(devices.request("/auth/gw/active")
                    .header("Content-Type", "text/html; charset=iso-8859-1")
                    .POST(BodyPublishers.ofString("\uFEFF{\"devKey\":\"abc\",\"devSn\":\"设备\"}")));
            assertThat(mislabelled.statusCode()).isEqualTo(200);
            assertJson(devices.verify("设备", first), 403, "\\{\"error\":\"pt .*\"}");
            assertThat(server.settings()).containsEntry("mongo", "memory").containsEntry("storeCalls", "batched");
        }
    }

    private static void assertJson(HttpResponse<String> reply, int status, String body) {
        assertThat(reply.statusCode()).isEqualTo(status);
        assertThat(reply.headers().firstValue("content-type")).hasValue("application/json");
        assertThat(reply.body()).matches(body);
    }
}
