package org.mailfathom.mail.outbox;

import static java.util.Objects.requireNonNull;

import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.mailfathom.mail.accounts.LoginSecret;
import org.mailfathom.mail.accounts.LoginSecrets;
import org.mailfathom.mail.accounts.OAuthTokenUnavailableException;
import org.mailfathom.mail.compose.MimeMessageWriter;
import org.mailfathom.mail.compose.MimeMessageWriter.Stamp;
import org.mailfathom.mail.compose.OutgoingMessage;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.smtp.RecipientOutcome;
import org.mailfathom.mail.smtp.SmtpClient;
import org.mailfathom.mail.smtp.SubmissionResult;
import org.mailfathom.platform.background.Service;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.encryption.ScratchFile;

/**
 * Writes a message and submits it to its account's SMTP server. A campaign's connection stays open from one mail to the
 * next, because providers lock out a client that logs in too often.
 */
@Component
public final class SmtpSender implements Service {
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(5);

    private record Idle(SmtpClient client, Future<?> closing) {}

    private final Map<String, Idle> idle = new HashMap<>();

    @Inject
    MimeMessageWriter writer;

    @Inject
    LoginSecrets logins;

    @Inject
    ScheduledExecutorService timer;

    /**
     * Runs one SMTP transaction.
     *
     * @param keepOpen keeps the connection for the account's next mail that sets this too
     * @param beforeData as in {@link SmtpClient#submit}
     */
    public SubmissionResult submit(
            AccountSettings account,
            OutgoingMessage message,
            Stamp stamp,
            List<String> recipients,
            boolean keepOpen,
            Consumer<Map<String, RecipientOutcome>> beforeData)
            throws IOException, OAuthTokenUnavailableException {
        LoginSecret secret = logins.secretFor(account, requireNonNull(account.smtp()));
        SmtpClient client = keepOpen ? take(account, secret) : new SmtpClient(account, secret, timer);
        try (ScratchFile mail = writer.spool(message, stamp)) {
            SubmissionResult result = client.submit(
                    message.from().address(), recipients, mail.source(), message.hasUtf8Headers(), beforeData);
            if (result.tokenRejected()) {
                logins.discard(account, secret);
            }
            return result;
        } finally {
            if (keepOpen) {
                keep(account.id(), client);
            } else {
                client.close();
            }
        }
    }

    @Override
    public synchronized void close(Database closing) {
        List.copyOf(idle.keySet()).forEach(this::closeIdle);
    }

    private synchronized SmtpClient take(AccountSettings account, LoginSecret secret) {
        if (idle.get(account.id()) instanceof Idle kept && kept.client().isFor(account, secret)) {
            idle.remove(account.id());
            kept.closing().cancel(false);
            return kept.client();
        }
        closeIdle(account.id());
        return new SmtpClient(account, secret, timer);
    }

    private synchronized void keep(String accountId, SmtpClient client) {
        try {
            Future<?> closing =
                    timer.schedule(() -> closeIdle(accountId), IDLE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
            idle.put(accountId, new Idle(client, closing));
        } catch (RejectedExecutionException | IllegalStateException stopping) {
            client.close();
        }
    }

    private synchronized void closeIdle(String accountId) {
        if (idle.remove(accountId) instanceof Idle kept) {
            kept.closing().cancel(false);
            kept.client().close();
        }
    }
}
