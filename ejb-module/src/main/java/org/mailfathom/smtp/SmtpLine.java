package org.mailfathom.smtp;

import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.URLName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.eclipse.angus.mail.smtp.SMTPOutputStream;
import org.eclipse.angus.mail.smtp.SMTPTransport;
import org.mailfathom.accounts.Proof;
import org.mailfathom.config.MailServer;
import org.mailfathom.kernel.Texts;

/**
 * Angus Mail's transport, one step at a time. Its own {@code sendMessage} has no pause before DATA, and does not say
 * whether a failure came before the final dot or after it.
 */
final class SmtpLine extends SMTPTransport {
    static final String PREFIX = "mail.smtp";

    private static final String NO_NAME = "[127.0.0.1]";
    private static final Pattern DOMAIN = Pattern.compile("(?i)[a-z0-9][a-z0-9.-]*\\.[a-z][a-z0-9-]*");

    private final MailServer server;
    private final Proof proof;

    /** Since the last step began. Angus sends RSET after a refusal, and its own record then holds that answer. */
    private final List<Reply> replies = new ArrayList<>();

    SmtpLine(MailServer server, String ownAddress, Proof proof, Properties sockets) {
        super(
                session(server, ownAddress, proof, sockets),
                new URLName("smtp", server.host(), server.port(), null, null, null));
        this.server = server;
        this.proof = proof;
    }

    private static Session session(MailServer server, String ownAddress, Proof proof, Properties properties) {
        if (proof.isToken()) {
            properties.setProperty(PREFIX + ".auth.mechanisms", "XOAUTH2");
        }
        String starttls = String.valueOf(server.security() == MailServer.Security.STARTTLS);
        properties.setProperty(PREFIX + ".auth", "true");
        // The default would tell the server this machine's name. The account's domain is in the mail anyway.
        String domain = Texts.domainOf(ownAddress);
        properties.setProperty(PREFIX + ".localhost", DOMAIN.matcher(domain).matches() ? domain : NO_NAME);
        properties.setProperty(PREFIX + ".ssl.enable", String.valueOf(server.security() == MailServer.Security.TLS));
        properties.setProperty(PREFIX + ".starttls.enable", starttls);
        properties.setProperty(PREFIX + ".starttls.required", starttls);
        // Once a mail is accepted, no answer to QUIT changes anything.
        properties.setProperty(PREFIX + ".quitwait", "false");
        return Session.getInstance(properties);
    }

    void logIn() throws MessagingException {
        connect(server.host(), server.port(), server.username(), proof.secret());
    }

    synchronized Reply ask(String command) throws MessagingException {
        replies.clear();
        simpleCommand(command);
        return replies.getFirst();
    }

    /** Says whether the line is alive, and ready for another transaction. */
    boolean reset() {
        try {
            return ask("RSET").accepts();
        } catch (MessagingException lost) {
            return false;
        }
    }

    /** DATA and the mail. The final dot is not sent. */
    synchronized void upload(Path mail) throws MessagingException, IOException {
        replies.clear();
        try {
            var out = (SMTPOutputStream) data();
            Files.copy(mail, out);
            out.ensureAtBOL();
        } catch (MessagingException refused) {
            replies.subList(Math.min(1, replies.size()), replies.size()).clear();
            throw refused;
        }
    }

    /** Why the last step failed, if the server said so. */
    synchronized Optional<Reply> refusal() {
        return replies.reversed().stream()
                .findFirst()
                .filter(Reply::declines)
                .map(reply -> new Reply(reply.code(), proof.hiddenIn(reply.text())));
    }

    /** Some servers insist on a domain, and some refuse a client that greets them with one of their own. */
    @Override
    protected synchronized boolean ehlo(String name) throws MessagingException {
        return super.ehlo(name) || (!name.equals(NO_NAME) && getLastReturnCode() / 100 == 5 && super.ehlo(NO_NAME));
    }

    @Override
    protected synchronized int readServerResponse() throws MessagingException {
        // So that a read which fails leaves no earlier reply as the last.
        replies.add(new Reply(-1, ""));
        int code = super.readServerResponse();
        replies.set(replies.size() - 1, new Reply(code, getLastServerResponse()));
        return code;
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
