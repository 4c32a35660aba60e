package org.mailfathom.accounts;

import java.util.Properties;
import org.mailfathom.config.MailServer;
import org.mailfathom.kernel.Tls;

/** Has Jakarta Mail check a mail server's certificate. */
public final class TlsTrust {
    private TlsTrust() {}

    /** Sets the properties under a prefix such as {@code mail.imap}. The host name is always checked. */
    public static void configure(Properties properties, String prefix, MailServer server) {
        if (server.security() != MailServer.Security.NONE) {
            properties.put(prefix + ".ssl.socketFactory", Tls.trusting(server.trustedCertificate()));
            properties.setProperty(prefix + ".ssl.checkserveridentity", "true");
            // Else a certificate that the account does not trust is tried again with the JVM's authorities.
            properties.setProperty(prefix + ".socketFactory.fallback", "false");
        }
    }
}
