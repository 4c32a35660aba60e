package org.mailfathom.mail.smtp;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.io.ByteSource;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.MessagingException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.accounts.LoginSecret;
import org.mailfathom.mail.accounts.MailSocketProperties;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.config.MailServerSettings;
import org.mailfathom.mail.smtp.RecipientOutcome.Accepted;
import org.mailfathom.mail.smtp.RecipientOutcome.Deferred;
import org.mailfathom.mail.smtp.RecipientOutcome.Refused;
import org.mailfathom.mail.smtp.RecipientOutcome.Unknown;

/** Submits mails to an account's SMTP server, over a connection that it opens when needed. It never retries, and is not thread-safe. */
public final class SmtpClient implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(SmtpClient.class.getName());

    /** Servers close a connection after some number of mails. */
    private static final int MAX_MAILS_PER_CONNECTION = 50;

    private final AccountSettings account;
    private final MailServerSettings server;
    private final LoginSecret secret;
    private final ScheduledExecutorService timer;
    private @Nullable SmtpConnection idle;
    private int mailsOnConnection;

    public SmtpClient(AccountSettings account, LoginSecret secret, ScheduledExecutorService timer) {
        this.secret = secret;
        this.account = account;
        this.server = requireNonNull(account.smtp());
        this.timer = timer;
    }

    public boolean isFor(AccountSettings other, LoginSecret otherSecret) {
        return account.equals(other) && secret.equals(otherSecret);
    }

    /**
     * Runs one SMTP transaction.
     *
     * @param utf8Headers a header of the mail has an address beyond ASCII
     * @param beforeData is called just before DATA, with the outcomes that hold if no further reply arrives. If it throws,
     *     nothing is sent
     */
    public SubmissionResult submit(
            String sender,
            List<String> recipients,
            ByteSource mail,
            boolean utf8Headers,
            Consumer<Map<String, RecipientOutcome>> beforeData) {
        SmtpConnection connection = takeConnection();
        var transaction = new MailTransaction(connection, recipients);
        try {
            transaction.run(sender, mail, utf8Headers, beforeData);
        } finally {
            if (transaction.reusable) {
                idle = connection;
            } else {
                connection.close();
            }
        }
        return new SubmissionResult(
                transaction.outcomes,
                transaction.reached,
                transaction.noSuchAddress,
                transaction.tokenRejected,
                transaction.login);
    }

    @Override
    public void close() {
        if (idle != null) {
            idle.close();
            idle = null;
        }
    }

    private SmtpConnection takeConnection() {
        if (idle instanceof SmtpConnection kept && ++mailsOnConnection < MAX_MAILS_PER_CONNECTION && kept.reset()) {
            idle = null;
            return kept;
        }
        close();
        mailsOnConnection = 0;
        return new SmtpConnection(
                server,
                account.address(),
                secret,
                MailSocketProperties.forUploads(
                        SmtpConnection.PREFIX, server, account.sending().timeout(), timer));
    }

    private static RecipientOutcome outcomeOf(SmtpReply refusal) {
        return refusal.isPermanent() && !refusal.isSendingLimit()
                ? new Refused(refusal)
                : new Deferred(refusal.isNegative() ? refusal : null);
    }

    private final class MailTransaction {
        private final SmtpConnection connection;
        private final Map<String, RecipientOutcome> outcomes = new LinkedHashMap<>();
        private final Set<String> noSuchAddress = new HashSet<>();
        private List<String> open;
        private SubmissionResult.Step reached = SubmissionResult.Step.SENDER;
        private boolean tokenRejected;
        private SubmissionResult.Login login = SubmissionResult.Login.UNDECIDED;

        /** Each command has had its own reply, so the connection can carry another transaction. */
        private boolean reusable;

        MailTransaction(SmtpConnection connection, List<String> recipients) {
            this.connection = connection;
            this.open = recipients;
            settle(new Deferred(null));
        }

        void run(
                String sender,
                ByteSource mail,
                boolean utf8Headers,
                Consumer<Map<String, RecipientOutcome>> beforeData) {
            try {
                if (mailsOnConnection == 0) {
                    connection.logIn();
                }
                login = SubmissionResult.Login.ACCEPTED;
                boolean utf8 = utf8Headers || !open.stream().allMatch(CharMatcher.ascii()::matchesAllOf);
                if (utf8 && !connection.supportsExtension("SMTPUTF8")) {
                    if (CharMatcher.ascii().matchesAllOf(sender)) {
                        reached = SubmissionResult.Step.RECIPIENTS;
                    }
                    reusable = true;
                    settle(new Refused(SmtpReply.NO_SMTPUTF8));
                    return;
                }
                SmtpReply reply = connection.command("MAIL FROM:<" + sender + ">"
                        + (connection.supportsExtension("SIZE") ? " SIZE=" + mail.size() : "")
                        + (utf8 && connection.supportsExtension("8BITMIME") ? " BODY=8BITMIME" : "")
                        + (utf8 ? " SMTPUTF8" : ""));
                if (!reply.isPositive()) {
                    settle(outcomeOf(reply));
                    return;
                }
                reached = SubmissionResult.Step.RECIPIENTS;
                open = nameRecipients();
                if (open.isEmpty()) {
                    reusable = noSuchAddress.size() == outcomes.size();
                    return;
                }
                settle(new Unknown());
                beforeData.accept(outcomes);
                reached = SubmissionResult.Step.MAIL;
                connection.upload(mail);
            } catch (MessagingException | IOException failure) {
                // With no final dot, the server holds nothing that it may deliver.
                Optional<SmtpReply> refusal = connection.refusal();
                tokenRejected = secret.isToken() && failure instanceof AuthenticationFailedException;
                // Gmail refuses a token with a challenge, and no reply of the usual kind follows.
                if (failure instanceof AuthenticationFailedException
                        && refusal.map(SmtpReply::isPermanent).orElse(tokenRejected)) {
                    login = SubmissionResult.Login.REFUSED;
                }
                LOG.warning("Account " + account.id() + " could not send: "
                        + refusal.map(reply -> "its server answered " + reply.code())
                                .orElseGet(() -> SmtpLoginCheck.describe(server, secret, failure)));
                open = open.stream()
                        .filter(recipient -> !(outcomes.get(recipient) instanceof Refused))
                        .toList();
                settle(
                        tokenRejected
                                ? new Deferred(refusal.orElse(null))
                                : refusal.map(SmtpClient::outcomeOf).orElse(new Deferred(null)));
                return;
            }
            RecipientOutcome outcome = finish();
            reusable = outcome instanceof Accepted;
            settle(outcome);
        }

        /** Sends RCPT for each recipient, and gives those whom the server accepts. */
        private List<String> nameRecipients() throws MessagingException {
            List<String> taken = new ArrayList<>();
            for (String recipient : open) {
                SmtpReply reply = connection.command("RCPT TO:<" + recipient + ">");
                if (reply.isPositive()) {
                    taken.add(recipient);
                } else if (reply.isNegative()) {
                    outcomes.put(recipient, outcomeOf(reply));
                }
                if (reply.saysNoSuchAddress()) {
                    noSuchAddress.add(recipient);
                }
                // The server is closing the connection (RFC 5321 §3.8), or its replies are out of step.
                if (reply.code() == 421 || !(reply.isPositive() || reply.isNegative())) {
                    return List.of();
                }
            }
            return taken;
        }

        private RecipientOutcome finish() {
            try {
                SmtpReply reply = connection.command(".");
                return reply.isPositive() ? new Accepted(reply) : reply.isNegative() ? outcomeOf(reply) : new Unknown();
            } catch (MessagingException lost) {
                return new Unknown();
            }
        }

        private void settle(RecipientOutcome outcome) {
            open.forEach(recipient -> outcomes.put(recipient, outcome));
        }
    }
}
