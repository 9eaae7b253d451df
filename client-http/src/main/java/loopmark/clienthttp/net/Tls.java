package loopmark.clienthttp.net;

import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolConfig.SelectedListenerFailureBehavior;
import io.netty.handler.ssl.ApplicationProtocolConfig.SelectorFailureBehavior;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.nio.file.Path;
import javax.net.ssl.SSLException;
import loopmark.core.cli.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Whom the client trusts. It uses BoringSSL where that loads, and the JDK's TLS elsewhere.
 *
 * @param certificates a PEM file that replaces the JDK's trusted certificates
 */
public record Tls(boolean insecure, @Nullable Path certificates) {
    /** The caller releases it. */
    SslContext context(String applicationProtocol) {
        SslContextBuilder builder = SslContextBuilder.forClient()
                .sslProvider(OpenSsl.isAvailable() ? SslProvider.OPENSSL_REFCNT : SslProvider.JDK)
                .applicationProtocolConfig(new ApplicationProtocolConfig(
                        ApplicationProtocolConfig.Protocol.ALPN,
                        SelectorFailureBehavior.NO_ADVERTISE,
                        SelectedListenerFailureBehavior.ACCEPT,
                        applicationProtocol));
        try {
            if (insecure) {
                builder.trustManager(InsecureTrustManagerFactory.INSTANCE).endpointIdentificationAlgorithm(null);
            } else if (certificates != null) {
                builder.trustManager(certificates.toFile());
            }
            return builder.build();
        } catch (IllegalArgumentException e) {
            throw new Failure("cannot read --cacert " + certificates + " as PEM certificates: " + Failure.reason(e), e);
        } catch (SSLException e) {
            throw new Failure("cannot set up TLS: " + Failure.reason(e), e);
        }
    }
}
