package org.mailfathom.smtp;

import static java.util.Objects.requireNonNull;

import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.MessagingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
import org.mailfathom.accounts.Proof;
import org.mailfathom.accounts.Sockets;
import org.mailfathom.config.AccountSettings;
import org.mailfathom.config.MailServer;

/** A line to an account's SMTP server, opened by its first transaction. No transaction is ever repeated here. One thread at a time uses it. */
public final class Submission implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Submission.class.getName());

    /** Servers hang up on a line after some number of mails. */
    private static final int MAILS_ON_A_LINE = 50;

    private final AccountSettings account;
    private final MailServer server;
    private final Proof proof;
    private final ScheduledExecutorService timer;
    private @Nullable SmtpLine idle;
    private int mailsOnTheLine;

    public Submission(AccountSettings account, Proof proof, ScheduledExecutorService timer) {
        this.proof = proof;
        this.account = account;
        this.server = requireNonNull(account.smtp());
        this.timer = timer;
    }

    public boolean isFor(AccountSettings other, Proof otherProof) {
        return account.equals(other) && proof.equals(otherProof);
    }

    /**
     * Takes one mail through the dialogue.
     *
     * @param beforeData is told the fates as they would stand if nothing more were heard. It may throw, and nothing is
     *     then sent
     */
    public Offer offer(String sender, List<String> recipients, Path mail, Consumer<Map<String, Fate>> beforeData) {
        SmtpLine line = takeLine();
        var dialogue = new Dialogue(line, recipients);
        try {
            dialogue.hold(sender, mail, beforeData);
        } finally {
            if (dialogue.inStep) {
                idle = line;
            } else {
                line.close();
            }
        }
        return new Offer(
                dialogue.fates, dialogue.reached, dialogue.noSuchAddress, dialogue.tokenRejected, dialogue.login);
    }

    @Override
    public void close() {
        if (idle != null) {
            idle.close();
            idle = null;
        }
    }

    private SmtpLine takeLine() {
        if (idle instanceof SmtpLine kept && ++mailsOnTheLine < MAILS_ON_A_LINE && kept.reset()) {
            idle = null;
            return kept;
        }
        close();
        mailsOnTheLine = 0;
        return new SmtpLine(
                server,
                account.address(),
                proof,
                Sockets.forUploads(SmtpLine.PREFIX, server, account.sending().timeout(), timer));
    }

    private static Fate fateOf(Reply refusal) {
        return refusal.isPermanent() && !refusal.saysLimitReached()
                ? new Fate.Refused(refusal)
                : new Fate.Deferred(refusal.declines() ? refusal : null);
    }

    private final class Dialogue {
        private final SmtpLine line;
        private final Map<String, Fate> fates = new LinkedHashMap<>();
        private final Set<String> noSuchAddress = new HashSet<>();
        private List<String> open;
        private Offer.Step reached = Offer.Step.SENDER;
        private boolean tokenRejected;
        private Offer.Login login = Offer.Login.UNDECIDED;

        /** Each command has had its own reply, so the line can carry another transaction. */
        private boolean inStep;

        Dialogue(SmtpLine line, List<String> recipients) {
            this.line = line;
            this.open = recipients;
            settle(new Fate.Deferred(null));
        }

        void hold(String sender, Path mail, Consumer<Map<String, Fate>> beforeData) {
            try {
                if (mailsOnTheLine == 0) {
                    line.logIn();
                }
                login = Offer.Login.ACCEPTED;
                Reply reply = line.ask("MAIL FROM:<" + sender + ">"
                        + (line.supportsExtension("SIZE") ? " SIZE=" + Files.size(mail) : ""));
                if (!reply.accepts()) {
                    settle(fateOf(reply));
                    return;
                }
                reached = Offer.Step.RECIPIENTS;
                open = nameRecipients();
                if (open.isEmpty()) {
                    inStep = noSuchAddress.size() == fates.size();
                    return;
                }
                settle(new Fate.Unknown());
                beforeData.accept(fates);
                reached = Offer.Step.MAIL;
                line.upload(mail);
            } catch (MessagingException | IOException failure) {
                // With no final dot, the server holds nothing that it may deliver.
                Optional<Reply> refusal = line.refusal();
                tokenRejected = proof.isToken() && failure instanceof AuthenticationFailedException;
                // Gmail refuses a token with a challenge, and no reply of the usual kind follows.
                if (failure instanceof AuthenticationFailedException
                        && refusal.map(Reply::isPermanent).orElse(tokenRejected)) {
                    login = Offer.Login.REFUSED;
                }
                LOG.warning("Account " + account.id() + " could not send: "
                        + refusal.map(reply -> "its server answered " + reply.code())
                                .orElseGet(() -> SmtpLogin.describe(server, proof, failure)));
                open = open.stream()
                        .filter(recipient -> !(fates.get(recipient) instanceof Fate.Refused))
                        .toList();
                settle(
                        tokenRejected
                                ? new Fate.Deferred(refusal.orElse(null))
                                : refusal.map(Submission::fateOf).orElse(new Fate.Deferred(null)));
                return;
            }
            Fate fate = finish();
            inStep = fate instanceof Fate.Accepted;
            settle(fate);
        }

        /** Gives those whom the server takes. */
        private List<String> nameRecipients() throws MessagingException {
            List<String> taken = new ArrayList<>();
            for (String recipient : open) {
                Reply reply = line.ask("RCPT TO:<" + recipient + ">");
                if (reply.accepts()) {
                    taken.add(recipient);
                } else if (reply.declines()) {
                    fates.put(recipient, fateOf(reply));
                }
                if (reply.saysNoSuchAddress()) {
                    noSuchAddress.add(recipient);
                }
                // The line is closing (RFC 5321 §3.8), or no longer makes sense.
                if (reply.code() == 421 || !(reply.accepts() || reply.declines())) {
                    return List.of();
                }
            }
            return taken;
        }

        private Fate finish() {
            try {
                Reply reply = line.ask(".");
                return reply.accepts()
                        ? new Fate.Accepted(reply)
                        : reply.declines() ? fateOf(reply) : new Fate.Unknown();
            } catch (MessagingException lost) {
                return new Fate.Unknown();
            }
        }

        private void settle(Fate fate) {
            open.forEach(recipient -> fates.put(recipient, fate));
        }
    }
}
