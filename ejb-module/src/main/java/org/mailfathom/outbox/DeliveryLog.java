package org.mailfathom.outbox;

import com.google.common.collect.ImmutableMap;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.ActionId;
import org.mailfathom.kernel.ContactId;
import org.mailfathom.kernel.NewsType;
import org.mailfathom.kernel.RandomTokens;
import org.mailfathom.news.News;
import org.mailfathom.review.Setback;
import org.mailfathom.review.Terms;
import org.mailfathom.smtp.Fate;
import org.mailfathom.smtp.Offer;
import org.mailfathom.smtp.Reply;

/** Writes the log of deliveries, for ordinary mail and campaigns alike. Each method is part of the caller's transaction. */
public record DeliveryLog(Transaction transaction) {
    /** A bounce can overtake the storing of the server's answer. */
    private static final String NOT_ANSWERED = "state not in ('BOUNCED', 'UNSUBSCRIBED', 'COMPLAINED')";

    /**
     * One recipient of an action.
     *
     * @param contactId for a campaign
     * @param cause a stable code, which {@code detail} puts into words
     */
    public record Entry(
            String id,
            int place,
            @Nullable ContactId contactId,
            String address,
            @Nullable String messageId,
            DeliveryState state,
            @Nullable String cause,
            @Nullable String detail) {
        public static String newId() {
            return RandomTokens.id('y');
        }
    }

    /** They are listed newest first, and so go in from the last. */
    public void add(Terms terms, List<Entry> entries) {
        transaction.batch(
                """
                insert into delivery (serial, id, action_id, place, account_id, member_name, contact_id, address, message_id, state, cause, detail)
                values (nextval('outreach_serials'), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                entries.reversed(),
                entry -> Transaction.values(
                        entry.id(),
                        terms.id().value(),
                        entry.place(),
                        terms.accountId(),
                        terms.requester().member(),
                        entry.contactId() == null ? null : entry.contactId().value(),
                        entry.address(),
                        entry.messageId(),
                        entry.state().name(),
                        entry.cause(),
                        entry.detail()));
    }

    /** What an attempt has come to for one of them. */
    public void settle(ActionId action, int place, DeliveryState state, @Nullable Setback cause, Instant now) {
        transaction.update(
                "update delivery set state = ?, cause = ?, detail = case when address is not null then ? end, tried_at = ? where action_id = ? and place = ? and "
                        + NOT_ANSWERED,
                state.name(),
                cause == null ? null : cause.code(),
                cause == null ? null : cause.reason(),
                now.toEpochMilli(),
                action.value(),
                place);
    }

    /** Of the mails that have been erased. */
    public void forget(Collection<String> actionIds) {
        transaction.update("delete from delivery where action_id = any(?) and contact_id is null", actionIds);
    }

    public static Setback said(String code, Reply reply) {
        String said = "The mail server said: " + reply.text();
        return (reply.saysLimitReached() ? Optional.of(SmtpStatus.LIMIT_REACHED) : SmtpStatus.disabledLoginIn(reply))
                .map(known -> new Setback(known.code(), known.reason() + " " + said))
                .orElse(new Setback(code, said));
    }

    /**
     * An ordinary mail as an attempt has left it, for those to whom that offered it.
     *
     * @param underWay the fates are those that hold if nothing more is heard
     */
    void follow(
            Terms terms, String messageId, Delivery delivery, Map<String, Fate> fates, boolean underWay, Instant now) {
        List<Recipient> recipients = delivery.atTheEnd().recipients();
        if (transaction
                .numbers(
                        "select 1 from delivery where action_id = ? and place = 0",
                        terms.id().value())
                .isEmpty()) {
            add(
                    terms,
                    IntStream.range(0, recipients.size())
                            .mapToObj(place -> new Entry(
                                    Entry.newId(),
                                    place,
                                    null,
                                    recipients.get(place).address(),
                                    messageId,
                                    DeliveryState.PENDING,
                                    null,
                                    null))
                            .toList());
        }
        for (int place = 0; place < recipients.size(); place++) {
            Recipient recipient = recipients.get(place);
            if (fates.get(recipient.address()) instanceof Fate fate) {
                settle(
                        terms.id(),
                        place,
                        underWay && fate instanceof Fate.Unknown
                                ? DeliveryState.SENDING
                                : DeliveryState.valueOf(recipient.state().name()),
                        causeOf(fate),
                        now);
            }
        }
    }

    /** For one mail that the server has accepted: keeps the Message-ID that it named, and tells the webhooks. */
    public void announce(Terms terms, List<Integer> places, Offer offer, Instant now) {
        List<String> ids = transaction.list(
                "select id from delivery where action_id = ? and place between ? and ? and place = any(?) order by place",
                row -> row.getString(1),
                terms.id().value(),
                places.getFirst(),
                places.getLast(),
                places);
        offer.messageId()
                .ifPresent(named ->
                        transaction.update("update delivery set server_message_id = ? where id = any(?)", named, ids));
        new News(
                        NewsType.MAIL_SENT,
                        terms.requester().member(),
                        terms.accountId(),
                        now,
                        ImmutableMap.of("actionId", terms.id(), "deliveryIds", ids))
                .tell(transaction);
    }

    public static @Nullable Setback causeOf(Fate fate) {
        return switch (fate) {
            case Fate.Refused(Reply reply) -> said("smtp_refused", reply);
            case Fate.Deferred deferred ->
                deferred.reply() instanceof Reply reply ? said("smtp_deferred", reply) : Setback.UNREACHABLE;
            case Fate.Accepted accepted -> null;
            case Fate.Unknown unknown -> null;
        };
    }
}
