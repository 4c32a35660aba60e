package org.mailfathom.smtp;

import com.google.common.base.Throwables;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.MessagingException;
import java.time.Duration;
import java.util.Optional;
import org.mailfathom.accounts.Proof;
import org.mailfathom.accounts.Sockets;
import org.mailfathom.config.MailServer;
import org.mailfathom.mime.PlainText;

/** Tries the login at a submission server, and sends nothing. */
public final class SmtpLogin {
    private SmtpLogin() {}

    /** What went wrong, if anything did. */
    public static Optional<String> fault(MailServer server, Proof proof, Duration timeout) {
        try (var line = new SmtpLine(server, proof, Sockets.of(SmtpLine.PREFIX, server, timeout))) {
            line.logIn();
            return Optional.empty();
        } catch (MessagingException e) {
            return Optional.of(describe(server, proof, e));
        }
    }

    /** For the operator: it names the host. */
    static String describe(MailServer server, Proof proof, Exception failure) {
        String said =
                PlainText.line(String.valueOf(Throwables.getRootCause(failure).getMessage()));
        return server.host() + ":" + server.port()
                + (failure instanceof AuthenticationFailedException ? " rejected the login: " : " cannot be used: ")
                + proof.hiddenIn(said);
    }
}
