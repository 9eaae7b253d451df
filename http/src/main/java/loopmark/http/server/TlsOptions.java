package loopmark.http.server;

import io.netty.handler.codec.http2.Http2SecurityUtil;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.SupportedCipherSuiteFilter;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLException;
import loopmark.core.cli.Failure;
import loopmark.core.cli.UsageError;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The TLS flags, as a picocli mixin. */
public final class TlsOptions {
    /** Whose TLS. */
    public enum Provider {
        /** BoringSSL, which is in the jar. */
        OPENSSL,
        JDK
    }

    @Option(
            names = "--tls-port",
            paramLabel = "PORT",
            description = "Also serve TLS, with HTTP/2 by ALPN; 0 picks a port.")
    private @Nullable Integer port;

    @Option(names = "--tls-cert", paramLabel = "FILE", description = "Certificate chain, PEM (default: self-signed).")
    private @Nullable Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its private key, unencrypted PKCS#8 PEM.")
    private @Nullable Path key;

    @Option(names = "--tls-provider", paramLabel = "NAME", description = "openssl (default where it loads) or jdk.")
    private @Nullable Provider provider;

    /** Null when TLS is off. */
    public @Nullable Integer port() {
        if (port == null && (certificate != null || key != null)) {
            throw new UsageError("--tls-cert and --tls-key need --tls-port");
        }
        return port;
    }

    /** A provider that was named never falls back. */
    public Provider provider() {
        if (provider == Provider.OPENSSL && !OpenSsl.isAvailable()) {
            throw new Failure("--tls-provider openssl is not available here ("
                    + Failure.reason(OpenSsl.unavailabilityCause()) + "); use --tls-provider jdk");
        }
        if (provider != null) {
            return provider;
        }
        return OpenSsl.isAvailable() ? Provider.OPENSSL : Provider.JDK;
    }

    public SslContext context() {
        try {
            return identity()
                    .sslProvider(provider() == Provider.OPENSSL ? SslProvider.OPENSSL_REFCNT : SslProvider.JDK)
                    .ciphers(Http2SecurityUtil.CIPHERS, SupportedCipherSuiteFilter.INSTANCE)
                    .applicationProtocolConfig(new ApplicationProtocolConfig(
                            ApplicationProtocolConfig.Protocol.ALPN,
                            ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                            ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                            ApplicationProtocolNames.HTTP_2,
                            ApplicationProtocolNames.HTTP_1_1))
                    .build();
        } catch (SSLException e) {
            throw new Failure("cannot set up TLS (" + Failure.reason(e) + "); check --tls-cert and --tls-key", e);
        }
    }

    private SslContextBuilder identity() {
        if (certificate == null && key == null) {
            return SelfSigned.identity();
        }
        if (certificate == null || key == null) {
            throw new UsageError("--tls-cert and --tls-key go together");
        }
        requireReadable("--tls-cert", certificate);
        requireReadable("--tls-key", key);
        try {
            return SslContextBuilder.forServer(certificate.toFile(), key.toFile());
        } catch (IllegalArgumentException e) {
            throw new Failure(
                    e.getMessage() + "; --tls-cert takes PEM, and --tls-key unencrypted PKCS#8 PEM,"
                            + " which `openssl pkcs8 -topk8 -nocrypt` writes",
                    e);
        }
    }

    private static void requireReadable(String option, Path file) {
        if (!Files.isReadable(file) || Files.isDirectory(file)) {
            throw new Failure("cannot read " + option + " " + file + "; check its path and permissions");
        }
    }
}
