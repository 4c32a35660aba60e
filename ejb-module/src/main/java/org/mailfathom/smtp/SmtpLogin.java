package org.mailfathom.smtp;

import com.google.common.base.Throwables;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import org.mailfathom.accounts.TlsTrust;
import org.mailfathom.config.MailServer;
import org.mailfathom.config.MailServer.Security;
import org.mailfathom.mime.PlainText;

/** Tries the login at a submission server, and sends nothing. */
public final class SmtpLogin {
    private SmtpLogin() {}

    /** What went wrong, if anything did. */
    public static Optional<String> fault(MailServer server, Duration timeout) {
        var properties = new Properties();
        properties.setProperty("mail.smtp.auth", "true");
        properties.setProperty("mail.smtp.connectiontimeout", String.valueOf(timeout.toMillis()));
        properties.setProperty("mail.smtp.timeout", String.valueOf(timeout.toMillis()));
        // The default would tell the server this machine's name.
        properties.setProperty("mail.smtp.localhost", "[127.0.0.1]");
        properties.setProperty("mail.smtp.ssl.enable", String.valueOf(server.security() == Security.TLS));
        properties.setProperty("mail.smtp.starttls.enable", String.valueOf(server.security() == Security.STARTTLS));
        properties.setProperty("mail.smtp.starttls.required", String.valueOf(server.security() == Security.STARTTLS));
        TlsTrust.configure(properties, "mail.smtp", server);
        String password = server.password().reveal();
        try (Transport transport = Session.getInstance(properties).getTransport("smtp")) {
            transport.connect(server.host(), server.port(), server.username(), password);
            return Optional.empty();
        } catch (MessagingException e) {
            String said = PlainText.line(
                            String.valueOf(Throwables.getRootCause(e).getMessage()))
                    .replace(password, "…");
            return Optional.of(server.host() + ":" + server.port()
                    + (e instanceof AuthenticationFailedException ? " rejected the login: " : " cannot be used: ")
                    + said);
        }
    }
}
