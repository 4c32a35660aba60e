package org.mailfathom.mail.smtp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteSource;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.URLName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.eclipse.angus.mail.smtp.SMTPOutputStream;
import org.eclipse.angus.mail.smtp.SMTPTransport;
import org.mailfathom.mail.accounts.LoginSecret;
import org.mailfathom.mail.config.MailServerSettings;
import org.mailfathom.platform.core.Texts;

/**
 * A connection that drives Angus Mail's transport one command at a time. Its own {@code sendMessage} has no pause before DATA, and does not say
 * whether a failure came before the final dot or after it.
 */
final class SmtpConnection extends SMTPTransport {
    static final String PREFIX = "mail.smtp";

    private static final String ADDRESS_LITERAL = "[127.0.0.1]";
    private static final Pattern DOMAIN = Pattern.compile("(?i)[a-z0-9][a-z0-9.-]*\\.[a-z][a-z0-9-]*");

    private final MailServerSettings server;
    private final LoginSecret secret;

    /** The replies since the last command began. Angus sends RSET after a refusal, and its own record then holds that answer. */
    private final List<SmtpReply> replies = new ArrayList<>();

    SmtpConnection(MailServerSettings server, String ownAddress, LoginSecret secret, Properties sockets) {
        super(
                session(server, ownAddress, secret, sockets),
                new URLName("smtp", server.host(), server.port(), null, null, null));
        this.server = server;
        this.secret = secret;
    }

    private static Session session(
            MailServerSettings server, String ownAddress, LoginSecret secret, Properties properties) {
        if (secret.isToken()) {
            properties.setProperty(PREFIX + ".auth.mechanisms", "XOAUTH2");
        }
        String starttls = String.valueOf(server.security() == MailServerSettings.Security.STARTTLS);
        properties.setProperty(PREFIX + ".auth", "true");
        // The default would tell the server this machine's name. The account's domain is in the mail anyway.
        String domain = Texts.domainOf(ownAddress);
        properties.setProperty(PREFIX + ".localhost", DOMAIN.matcher(domain).matches() ? domain : ADDRESS_LITERAL);
        properties.setProperty(
                PREFIX + ".ssl.enable", String.valueOf(server.security() == MailServerSettings.Security.TLS));
        properties.setProperty(PREFIX + ".starttls.enable", starttls);
        properties.setProperty(PREFIX + ".starttls.required", starttls);
        // Once a mail is accepted, no answer to QUIT changes anything.
        properties.setProperty(PREFIX + ".quitwait", "false");
        return Session.getInstance(properties);
    }

    void logIn() throws MessagingException {
        connect(server.host(), server.port(), server.username(), secret.secret());
    }

    synchronized SmtpReply command(String command) throws MessagingException {
        replies.clear();
        simpleCommand(command.getBytes(UTF_8));
        return replies.getFirst();
    }

    /** Says whether the connection is alive, and ready for another transaction. */
    boolean reset() {
        try {
            return command("RSET").isPositive();
        } catch (MessagingException lost) {
            return false;
        }
    }

    /** Sends DATA and the mail, but not the final dot. */
    synchronized void upload(ByteSource mail) throws MessagingException, IOException {
        replies.clear();
        try {
            var out = (SMTPOutputStream) data();
            mail.copyTo(out);
            out.ensureAtBOL();
        } catch (MessagingException refused) {
            replies.subList(Math.min(1, replies.size()), replies.size()).clear();
            throw refused;
        }
    }

    /** The negative reply to the last command, if there was one. */
    synchronized Optional<SmtpReply> refusal() {
        return replies.reversed().stream()
                .findFirst()
                .filter(SmtpReply::isNegative)
                .map(reply -> new SmtpReply(reply.code(), secret.redact(reply.text())));
    }

    /** Some servers insist on a domain, and some refuse a client that greets them with one of their own. */
    @Override
    protected synchronized boolean ehlo(String name) throws MessagingException {
        return super.ehlo(name)
                || (!name.equals(ADDRESS_LITERAL) && getLastReturnCode() / 100 == 5 && super.ehlo(ADDRESS_LITERAL));
    }

    @Override
    protected synchronized int readServerResponse() throws MessagingException {
        // The placeholder keeps an earlier reply from counting as the last if this read fails.
        replies.add(new SmtpReply(-1, ""));
        int code = super.readServerResponse();
        replies.set(replies.size() - 1, new SmtpReply(code, lastResponse()));
        return code;
    }

    /** Angus reads each byte as one character, and a reply may repeat an address in UTF-8. */
    private String lastResponse() {
        return new String(getLastServerResponse().getBytes(ISO_8859_1), UTF_8);
    }

    @Override
    public synchronized void close() {
        try {
            super.close();
        } catch (MessagingException alreadyLost) {
            replies.clear();
        }
    }
}
