package loopmark.serverhttp.comet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import loopmark.core.server.Service;
import loopmark.serverhttp.support.Admin;
import loopmark.serverhttp.support.Client;
import loopmark.serverhttp.support.Http1Client;
import loopmark.serverhttp.support.Servers;
import loopmark.testkit.Child;
import loopmark.testkit.Ports;
import loopmark.testkit.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NginxIT {
    private static final String CONFIG = """
            daemon off;
            master_process off;
            pid nginx.pid;
            events {}
            http {
              access_log off;
              client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
              uwsgi_temp_path temp; scgi_temp_path temp;
              server { listen 127.0.0.1:%d; location / { proxy_pass http://127.0.0.1:%d; proxy_read_timeout 10m; } }
            }
            """;

    @Test
    void anEventPassesADefaultProxyAtOnceAndALeaverIsForgotten(@TempDir Path folder) throws IOException {
        String nginx = Programs.require("nginx");
        int port = Ports.free();
        try (Service server = Servers.start("")) {
            Files.writeString(folder.resolve("nginx.conf"), CONFIG.formatted(port, server.port()));
            try (Child proxy = Child.start(nginx, "-p", folder.toString(), "-c", "nginx.conf", "-e", "stderr")) {
                Ports.awaitOpen(port);
                try (Client stream = Http1Client.connect(port);
                        Client publisher = Http1Client.connect(port)) {
                    stream.request("GET", "/comet/t", "", CometTest.EVENTS);
                    Admin.of(server).await(CometTest.SUBSCRIBERS, 1);

                    publisher.exchange("POST", "/comet/t", "hi");

                    assertThat(stream.head().status()).as(proxy.err()).isEqualTo(200);
                    assertThat(stream.read(10)).isEqualTo("data: hi\n\n");
                }
                Admin.of(server).await(CometTest.SUBSCRIBERS, 0);
            }
        }
    }
}
