package org.mailfathom.mail.outbox;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.mailfathom.mail.compose.MailMerge;
import org.mailfathom.mail.compose.OutgoingMessage;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.config.SendingSettings;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Transaction;

/**
 * Checks a mail against the account's sending settings, when it is queued and again when it is to leave. It counts the
 * last hour's mail by SQL, because actions are no entities.
 */
public record SendingPolicy(AccountSettings account) {
    private static final Duration HOUR = Duration.ofHours(1);

    /** When ordinary mails and campaign mails went out. Each query takes the account and the earliest time. */
    private static final List<String> GONE_OUT = List.of(
            "select begun_at as moment from action where lane = 'SMTP' and account_id = ? and begun_at > ? and state <> 'RUNNING'",
            "select begun_at as moment from delivery where account_id = ? and begun_at > ?");

    /** Keeps the states of all recipients within one tool result. */
    private static final int MAX_RECIPIENT_CHARACTERS = 15_000;

    public Optional<Refusal> refusalOf(MailMerge campaign) {
        Optional<Refusal> refusal = refusalOf(campaign.from());
        return refusal.isPresent() || campaignShare() > 0
                ? refusal
                : Optional.of(Refusal.of(
                        Refusal.Code.CANNOT_SEND,
                        "That account's sending.perHour leaves nothing for a campaign. Ask the operator."));
    }

    private Optional<Refusal> refusalOf(HeaderAddress sender) {
        if (account.smtp() == null) {
            return Optional.of(Refusal.of(
                    Refusal.Code.CANNOT_SEND,
                    "That account has no smtp in its configuration. Ask the operator, or save a draft."));
        }
        return account.ownAddresses().contains(Texts.addressKey(sender.address()))
                ? Optional.empty()
                : Optional.of(Refusal.of(
                        Refusal.Code.CANNOT_SEND, "The sender's address is no longer one of the account's."));
    }

    Optional<Refusal> refusalOf(OutgoingMessage message) {
        return refusalOf(message.from()).or(() -> refusalOf(message.recipients()));
    }

    private Optional<Refusal> refusalOf(List<String> recipients) {
        SendingSettings sending = account.sending();
        if (recipients.isEmpty()) {
            return Optional.of(Refusal.invalidArgument("The mail has no recipient. Give one in to, cc or bcc."));
        }
        if (recipients.size() > sending.maxRecipients()
                || String.join("", recipients).length() > MAX_RECIPIENT_CHARACTERS) {
            return Optional.of(Refusal.of(
                    Refusal.Code.LIMIT_EXCEEDED,
                    "A mail can go to " + sending.maxRecipients() + " recipients, of " + MAX_RECIPIENT_CHARACTERS
                            + " characters together. This one has " + recipients.size() + "."));
        }
        return recipients.stream()
                .filter(address -> !sending.admits(address))
                .findFirst()
                .map(address -> Refusal.of(
                        Refusal.Code.RECIPIENT_BARRED,
                        "The operator does not let this account write to " + address
                                + ". Nothing goes to the others either."));
    }

    /** Call it after the new mail's action is inserted. Rejected, cancelled and stale mails do not count. */
    void requireHourlyCapacity(Transaction transaction, Instant now) {
        String queued =
                "select created_at as moment from action where lane = 'SMTP' and account_id = ? and created_at > ? and state not in ('REJECTED', 'CANCELLED', 'STALE')";
        if (fullUntil(transaction, List.of(queued), account.sending().perHour() + 1, now)
                        .orElse(null)
                instanceof Instant free) {
            throw Refusal.of(
                    Refusal.Code.LIMIT_EXCEEDED,
                    "This account can send " + account.sending().perHour()
                            + " mails an hour. Nothing was queued. Try again after "
                            + free.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1) + ".");
        }
    }

    /** Empty if a mail may leave now. Scheduled and approved mail can pile up beyond the hourly limit. */
    Optional<Instant> nextSendTime(Transaction transaction, Instant now) {
        return fullUntil(transaction, GONE_OUT, account.sending().perHour(), now);
    }

    /** How many mails an hour a campaign may send. A tenth of the limit is kept for ordinary mail. */
    public int campaignShare() {
        return account.sending().perHour() - Math.ceilDiv(account.sending().perHour(), 10);
    }

    /** Empty if a campaign mail may leave now. The share must be at least one. */
    public Optional<Instant> nextCampaignSendTime(Transaction transaction, Instant now) {
        return fullUntil(transaction, GONE_OUT, campaignShare(), now);
    }

    /** If the queries find that many mails in the last hour, gives the time at which they no longer will. */
    private Optional<Instant> fullUntil(Transaction transaction, List<String> queries, int limit, Instant now) {
        long since = now.minus(HOUR).toEpochMilli();
        // Counting is far cheaper than sorting, and mostly enough.
        if (queries.stream()
                        .mapToLong(query -> transaction
                                .numbers(query.replaceFirst("\\w+ as moment", "count(*)"), account.id(), since)
                                .getFirst())
                        .sum()
                < limit) {
            return Optional.empty();
        }
        return transaction.first(
                String.join(" union all ", queries) + " order by moment desc offset ? rows fetch next 1 row only",
                row -> Instant.ofEpochMilli(row.getLong(1)).plus(HOUR),
                Stream.concat(
                                queries.stream().flatMap(query -> Stream.<Object>of(account.id(), since)),
                                Stream.of(limit - 1))
                        .toArray());
    }
}
