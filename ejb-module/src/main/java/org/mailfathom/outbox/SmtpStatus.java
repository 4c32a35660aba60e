package org.mailfathom.outbox;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.mailfathom.accounts.Logins;
import org.mailfathom.accounts.Proof;
import org.mailfathom.config.AccountSettings;
import org.mailfathom.config.ConfigurationException;
import org.mailfathom.config.MailServer;
import org.mailfathom.database.Database;
import org.mailfathom.database.ServerKey;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Json;
import org.mailfathom.review.ActionState;
import org.mailfathom.review.Conclusion;
import org.mailfathom.review.Counts;
import org.mailfathom.review.Outcome;
import org.mailfathom.review.Setback;
import org.mailfathom.smtp.Fate;
import org.mailfathom.smtp.Offer;
import org.mailfathom.smtp.Reply;
import org.mailfathom.smtp.SmtpLogin;

/** Remembers that an account's SMTP server has refused its login, or that its sending limit is reached and all its mail must wait. */
@Component
public final class SmtpStatus {
    private static final Duration PAUSE = Duration.ofMinutes(15);

    /** It outlasts a provider's daily limit. */
    private static final Duration LONGEST_LIMIT = Duration.ofHours(30);

    static final Setback LIMIT_REACHED = new Setback(
            "sending_limit",
            "The account has reached its provider's sending limit. Sending is paused, and is tried again every "
                    + PAUSE.toMinutes() + " minutes.");
    private static final Setback LIMIT_STAYS = new Setback(
            LIMIT_REACHED.code(),
            "The account has been over its provider's sending limit for more than " + LONGEST_LIMIT.toHours()
                    + " hours. Ask the provider why.");
    private static final Setback LOGIN_REFUSED = new Setback(
            Setback.LOGIN_REJECTED.code(),
            "The SMTP server rejected the login, so this account cannot send. The operator must mend it.");

    private record Problem(String loginDigest, Setback cause, Instant firstAt, Instant lastAt) {
        boolean isLimit() {
            return cause.code().equals(LIMIT_REACHED.code());
        }

        boolean hasOutlastedADailyLimit() {
            return lastAt.isAfter(firstAt.plus(LONGEST_LIMIT));
        }

        /** With a time of its own, the wait does not count against how long an action is tried. */
        Outcome waiting(Setback why) {
            return new Outcome(ActionState.QUEUED, why, lastAt.plus(PAUSE), null, null);
        }

        boolean pausesAt(Instant now) {
            return isLimit() && !hasOutlastedADailyLimit() && now.isBefore(lastAt.plus(PAUSE));
        }
    }

    private final Database database;
    private final Logins logins;
    private final ServerKey serverKey;
    private final Clock clock;

    @Inject
    public SmtpStatus(Database database, Logins logins, ServerKey serverKey, Clock clock) {
        this.database = database;
        this.logins = logins;
        this.serverKey = serverKey;
        this.clock = clock;
    }

    /** What keeps the account from sending, as far as its last attempt has shown. Not within a transaction. */
    public Optional<Setback> problemOf(AccountSettings account) {
        return current(account)
                .filter(problem -> !problem.isLimit() || problem.pausesAt(clock.instant()))
                .map(Problem::cause);
    }

    /** While the account is paused: the outcome of an attempt, which then offers nothing. */
    public Optional<Outcome> pauseOf(AccountSettings account) {
        return current(account)
                .filter(problem -> problem.pausesAt(clock.instant()))
                .map(problem -> problem.waiting(LIMIT_REACHED));
    }

    /** Stores what an offer shows of the account, together with the attempt's own conclusion. */
    public Conclusion record(AccountSettings account, Offer offer, Conclusion conclusion) {
        if (offer.login() == Offer.Login.REFUSED) {
            return noting(account, disabledLoginIn(offer).orElse(LOGIN_REFUSED), conclusion);
        }
        if (offer.objections().anyMatch(Reply::saysLimitReached)) {
            return noting(account, LIMIT_REACHED, conclusion);
        }
        boolean sent = offer.fates().values().stream().anyMatch(Fate.Accepted.class::isInstance);
        return transaction -> {
            Outcome outcome = conclusion.draw(transaction);
            if (offer.login() == Offer.Login.ACCEPTED) {
                transaction.update(
                        "delete from smtp_problem where account_id = ? and (? or code <> ?)",
                        account.id(),
                        sent,
                        LIMIT_REACHED.code());
            }
            return outcome;
        };
    }

    /** Why the server has not taken an access token. */
    public static Setback causeOfRejectedToken(Offer offer) {
        return disabledLoginIn(offer).orElse(Setback.LOGIN_REJECTED);
    }

    static Optional<Setback> disabledLoginIn(Reply reply) {
        return SmtpLogin.adviceOn(reply.text()).map(advice -> new Setback("smtp_auth_disabled", advice));
    }

    private static Optional<Setback> disabledLoginIn(Offer offer) {
        return offer.objections().findFirst().flatMap(reply -> disabledLoginIn(reply));
    }

    private Conclusion noting(AccountSettings account, Setback cause, Conclusion conclusion) {
        String digest = loginDigestOf(account);
        return transaction -> {
            // A campaign and ordinary mail may both get here at once.
            transaction.takeTurn();
            Outcome outcome = conclusion.draw(transaction);
            Instant now = clock.instant();
            Instant first = find(transaction, account.id())
                    .filter(earlier -> earlier.loginDigest().equals(digest)
                            && earlier.cause().equals(cause)
                            && now.isBefore(earlier.lastAt().plus(LONGEST_LIMIT)))
                    .map(Problem::firstAt)
                    .orElse(now);
            transaction.update("delete from smtp_problem where account_id = ?", account.id());
            transaction.update(
                    "insert into smtp_problem (account_id, login_digest, code, reason, first_at, last_at) select id, ?, ?, ?, ?, ? from account where id = ?",
                    digest,
                    cause.code(),
                    cause.reason(),
                    first.toEpochMilli(),
                    now.toEpochMilli(),
                    account.id());
            var problem = new Problem(digest, cause, first, now);
            if (!problem.isLimit() || outcome.state() != ActionState.QUEUED) {
                return outcome;
            }
            Outcome next = problem.hasOutlastedADailyLimit()
                    ? Outcome.ended(ActionState.FAILED, LIMIT_STAYS)
                    : problem.waiting(requireNonNullElse(outcome.setback(), cause));
            return outcome.counts() instanceof Counts counts ? next.with(counts, outcome.progress()) : next;
        };
    }

    private Optional<Problem> current(AccountSettings account) {
        return database.call(transaction -> find(transaction, account.id()))
                .filter(problem ->
                        account.smtp() != null && problem.loginDigest().equals(loginDigestOf(account)));
    }

    private static Optional<Problem> find(Transaction transaction, String accountId) {
        return transaction.first(
                "select login_digest, code, reason, first_at, last_at from smtp_problem where account_id = ?",
                row -> new Problem(
                        row.getString(1),
                        new Setback(row.getString(2), row.getString(3)),
                        Instant.ofEpochMilli(row.getLong(4)),
                        Instant.ofEpochMilli(row.getLong(5))),
                accountId);
    }

    private String loginDigestOf(AccountSettings account) {
        MailServer server = requireNonNull(account.smtp());
        String secret;
        try {
            secret = account.oauth() == null ? Proof.passwordOf(server).secret() : logins.stampOf(account);
        } catch (ConfigurationException unreadable) {
            // Its file is being replaced, or is gone: either way it is not the secret that was refused.
            secret = "";
        }
        return serverKey.digest(
                "smtp login: " + Json.of(List.of(server.host(), server.port(), server.username(), secret)));
    }
}
