package loopmark.serverhttp.activation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import loopmark.testkit.Child;
import loopmark.testkit.Programs;

/** A self-signed certificate for 127.0.0.1: a PEM file with its key for the stores, and a trust store for Java. */
record Certificate(Path pem, Path trustStore) {
    private static final String PASSWORD = "changeit";

    static Certificate create(Path folder) throws IOException, GeneralSecurityException {
        Path store = folder.resolve("store.p12");
        Child.Result keytool = Child.run(
                Path.of(Programs.java()).resolveSibling("keytool").toString(),
                "-genkeypair",
                "-alias",
                "store",
                "-keyalg",
                "RSA",
                "-dname",
                "CN=store",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                store.toString(),
                "-storepass",
                PASSWORD);
        assertThat(keytool.exit()).as(keytool.err()).isZero();
        KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        String pem = block("CERTIFICATE", keys.getCertificate("store").getEncoded())
                + block(
                        "PRIVATE KEY",
                        keys.getKey("store", PASSWORD.toCharArray()).getEncoded());
        return new Certificate(Files.writeString(folder.resolve("store.pem"), pem), store);
    }

    List<String> jvmFlags() {
        return List.of("-Djavax.net.ssl.trustStore=" + trustStore, "-Djavax.net.ssl.trustStorePassword=" + PASSWORD);
    }

    private static String block(String type, byte[] der) {
        String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + type + "-----\n" + text + "\n-----END " + type + "-----\n";
    }
}
