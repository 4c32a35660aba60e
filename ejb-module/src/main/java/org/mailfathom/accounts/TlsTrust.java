package org.mailfathom.accounts;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Properties;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import org.mailfathom.config.MailServer;

/** Decides which certificates a mail server may show. */
public final class TlsTrust {
    private TlsTrust() {}

    /** Sets Jakarta Mail's properties under a prefix such as {@code mail.imap}. The host name is always checked. */
    public static void configure(Properties properties, String prefix, MailServer server) {
        if (server.security() != MailServer.Security.NONE) {
            properties.put(prefix + ".ssl.socketFactory", socketFactory(server));
            properties.setProperty(prefix + ".ssl.checkserveridentity", "true");
            // Else a certificate that the account does not trust is tried again with the JVM's authorities.
            properties.setProperty(prefix + ".socketFactory.fallback", "false");
        }
    }

    /** Trusts the account's own certificate if it has one, and else the system's authorities. */
    private static SSLSocketFactory socketFactory(MailServer server) {
        try {
            // Never the JVM's default context: Payara points that at its own stores.
            var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(anchors(server.trustedCertificate()));
            var context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("TLS cannot be set up", e);
        }
    }

    private static KeyStore anchors(@Nullable X509Certificate only) throws GeneralSecurityException, IOException {
        if (only == null) {
            Path system = Path.of(System.getProperty("java.home"), "lib", "security", "cacerts");
            return KeyStore.getInstance(system.toFile(), (char[]) null);
        }
        KeyStore anchors = KeyStore.getInstance(KeyStore.getDefaultType());
        anchors.load(null, null);
        anchors.setCertificateEntry("trusted", only);
        return anchors;
    }
}
