package org.mailfathom.mail.campaigns;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.mailfathom.mail.accounts.MailEventTypeProvider;
import org.mailfathom.mail.campaigns.UnsubscribeTickets.Ticket;
import org.mailfathom.mail.contacts.Suppression;
import org.mailfathom.mail.contacts.SuppressionRepository;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.RawMail;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.mail.mailbox.ReturnedMailQueue;
import org.mailfathom.mail.mime.DeliveryReport;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.mail.mime.ParsedHeaders;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.outbox.Delivery;
import org.mailfathom.mail.outbox.DeliveryRepository;
import org.mailfathom.mail.outbox.DeliveryState;
import org.mailfathom.platform.actions.ActionFailureReason;
import org.mailfathom.platform.background.BackgroundTask;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.events.DomainEvent;
import org.mailfathom.platform.events.EventAudience;
import org.mailfathom.platform.events.EventPublisher;
import org.mailfathom.platform.search.BulkLoadDeferral;
import org.mailfathom.platform.search.SearchLoadMonitor;

/**
 * Acts on the bounces, complaints and requests to unsubscribe that come into the mirror. Anybody can write such a mail, so it counts
 * only if it shows what only a recipient has: the Message-ID or the ticket of a mail that really went to them.
 */
@Component
public final class BounceProcessor extends BackgroundTask {
    private static final Logger LOG = Logger.getLogger(BounceProcessor.class.getName());
    private static final Duration POLL_INTERVAL = Duration.ofMillis(250);
    private static final int BATCH_SIZE = 50;
    private static final Pattern ONE_WORD = Pattern.compile("(?i)(?:please,? )?unsubscribe(?: me)?(?:,? please)?[.!]*");

    @Inject
    EmailContentStore contents;

    @Inject
    Database database;

    @Inject
    RawMailStore rawMail;

    @Inject
    UnsubscribeTickets tickets;

    @Inject
    DeliveryRepository deliveries;

    @Inject
    SuppressionRepository suppressions;

    @Inject
    EventPublisher events;

    @Inject
    Clock clock;

    @Inject
    SearchLoadMonitor load;

    private final BulkLoadDeferral deferral = new BulkLoadDeferral();

    public BounceProcessor() {
        super("Reading bounces", POLL_INTERVAL);
    }

    @Override
    protected boolean runOnce() {
        if (deferral.holdsBack(load)) {
            return false;
        }
        List<Long> keys = database.call(transaction -> new ReturnedMailQueue(transaction).next(BATCH_SIZE));
        if (keys.isEmpty()) {
            deferral.caughtUp();
            return false;
        }
        Map<Long, Consumer<Transaction>> effects = new LinkedHashMap<>();
        database.call(transaction -> contents.parsed(transaction, keys))
                .forEach((key, mail) -> effects.put(key, effectOf(key, mail.get())));
        database.run(transaction -> {
            transaction.lockServerWide();
            for (long key : keys) {
                if (new ReturnedMailQueue(transaction).take(key)
                        && effects.get(key) instanceof Consumer<Transaction> effect) {
                    effect.accept(transaction);
                }
            }
        });
        return true;
    }

    private Consumer<Transaction> effectOf(long key, ParsedMail mail) {
        for (RawMail raw : mail.traits().report() ? rawMail.load(List.of(key)) : List.<RawMail>of()) {
            try (InputStream bytes = raw.bytes().openBufferedStream()) {
                DeliveryReport report = DeliveryReport.read(bytes);
                // A mail that only looks like a report may still be a request to unsubscribe.
                if (!report.failures().isEmpty() || report.complainant() != null) {
                    return transaction -> apply(transaction, report, raw.accountId());
                }
            } catch (IOException damaged) {
                LOG.log(
                        Level.WARNING,
                        "The email " + raw.id().value() + " may be a bounce, and cannot be read",
                        damaged);
            }
        }
        ParsedHeaders parsedHeaders = mail.envelope();
        Optional<Ticket> ticket = tickets.findIn(parsedHeaders.subject());
        boolean asks = Stream.concat(
                        Stream.of(parsedHeaders.subject()),
                        mail.body().ownText().lines().limit(1))
                .anyMatch(line -> ONE_WORD.matcher(line.strip()).matches());
        return transaction -> ticket.or(() -> asks ? ticketOfReply(parsedHeaders) : Optional.empty())
                .ifPresent(found -> tickets.unsubscribe(transaction, found));
    }

    /** Recognizes a campaign's recipient who simply replies "unsubscribe". */
    private Optional<Ticket> ticketOfReply(ParsedHeaders reply) {
        if (reply.inReplyTo() == null || !(reply.from() instanceof HeaderAddress from)) {
            return Optional.empty();
        }
        return deliveries.sentAs(reply.inReplyTo()).stream()
                .filter(sent -> sent.isInCampaign() && Texts.isSameAddress(from.address(), sent.address()))
                .findFirst()
                .map(sent -> new Ticket(sent.id(), sent.member(), sent.accountId(), sent.address(), null));
    }

    private void apply(Transaction transaction, DeliveryReport report, String arrivedIn) {
        // Some providers give a mail another Message-ID, and then only its ticket identifies it.
        List<Delivery> mail = report.messageIds().stream()
                .map(deliveries::sentAs)
                .filter(found -> !found.isEmpty())
                .findFirst()
                .or(() -> tickets.findIn(report.listUnsubscribe())
                        .map(ticket -> deliveries.sentWithId(ticket.deliveryId())))
                .orElse(List.of());
        // One of several recipients could forge a report about the others, so such a report suppresses nobody.
        boolean alone = mail.size() == 1;
        for (Delivery sent : Iterables.filter(mail, one -> one.accountId().equals(arrivedIn))) {
            // A complaint often hides who made it.
            if (report.complainant() instanceof String complainant
                    && (alone || Texts.isSameAddress(complainant, sent.address()))
                    && deliveries.report(sent.id(), DeliveryState.COMPLAINED, null)
                    && alone) {
                suppress(transaction, sent, Suppression.Reason.COMPLAINED);
            }
            for (DeliveryReport.Failure failure : report.failures()) {
                boolean named =
                        failure.addresses().stream().anyMatch(address -> Texts.isSameAddress(address, sent.address()));
                boolean recorded =
                        (named || (alone && failure.addresses().isEmpty())) && recordBounce(transaction, sent, failure);
                if (recorded && failure.hard() && named && alone) {
                    suppress(transaction, sent, Suppression.Reason.BOUNCED);
                }
            }
        }
    }

    /** Says whether the bounce was new. */
    private boolean recordBounce(Transaction transaction, Delivery sent, DeliveryReport.Failure failure) {
        var cause = new ActionFailureReason(
                failure.hard() ? "hard_bounce" : "soft_bounce",
                (failure.hard() ? "There is no such address" : failure.status().description()) + " (" + failure.status()
                        + ").");
        if (!deliveries.report(sent.id(), DeliveryState.BOUNCED, cause)) {
            return false;
        }
        Map<String, Object> data = ImmutableMap.of(
                "actionId",
                sent.actionId(),
                "deliveryId",
                sent.id(),
                "status",
                failure.status().toString(),
                "hard",
                failure.hard());
        EventAudience audience = MailEventTypeProvider.ownerOf(sent.member(), sent.accountId());
        events.publish(transaction, new DomainEvent(MailEventTypeProvider.BOUNCED, audience, clock.instant(), data));
        return true;
    }

    private void suppress(Transaction transaction, Delivery sent, Suppression.Reason reason) {
        String member = sent.isInCampaign() ? sent.member() : "";
        suppressions.add(transaction, member, sent.accountId(), sent.address(), reason, clock.instant());
    }
}
