package org.mailfathom.mail.campaigns;

import static org.mailfathom.mail.outbox.DeliveryState.NOT_SENT;
import static org.mailfathom.mail.outbox.DeliveryState.PENDING;
import static org.mailfathom.mail.outbox.DeliveryState.REFUSED;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Sets;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.TypedQuery;
import jakarta.transaction.Transactional;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.mailfathom.mail.campaigns.Campaign.Personalization;
import org.mailfathom.mail.outbox.Delivery;
import org.mailfathom.platform.actions.Action;
import org.mailfathom.platform.core.ActionId;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.DomainNames;
import org.mailfathom.platform.core.Texts;

/** Reads the recipients of a campaign. Those whom it is to reach have the first places, counted from 1. */
@Component
@Transactional
public class CampaignRecipientRepository {
    @PersistenceContext
    EntityManager entities;

    /** The next one to send to. Deferred recipients come last. The order is that of an index. */
    public Optional<Delivery> next(ActionId action) {
        return first(where(action, "d.state = :pending order by d.actionId, d.state, d.retryAt, d.place")
                .setParameter("pending", PENDING));
    }

    /** Empty for somebody who was left out from the start, or has been erased. */
    public Optional<Personalization> personalizationOf(Delivery recipient) {
        return Optional.ofNullable(entities.find(StoredPersonalization.class, recipient.id()))
                .map(StoredPersonalization::content);
    }

    public Optional<Delivery> firstWithAMail(ActionId action) {
        return first(where(
                action, "exists (select p from StoredPersonalization p where p.deliveryId = d.id) order by d.place"));
    }

    /** Finds one by a place such as {@code #3}, by an address, or by a local part that only one address has. */
    public Optional<Delivery> find(ActionId action, String typed) {
        if (typed.matches("#\\d{1,5}")) {
            return first(where(action, "d.place = :place").setParameter("place", Integer.parseInt(typed.substring(1))));
        }
        String key = CharMatcher.is('@').trimTrailingFrom(Texts.addressKey(typed));
        List<Delivery> found = where(
                        action,
                        "(lower(d.address) = :address or lower(d.address) = :unicode or locate(:prefix, lower(d.address)) = 1)"
                                + " and (d.cause is null or d.cause <> :duplicate)")
                .setParameter("duplicate", CampaignExclusions.DUPLICATE.code())
                .setParameter("address", key)
                .setParameter("unicode", DomainNames.unicodeAddress(key))
                .setParameter("prefix", key + "@")
                .setMaxResults(2)
                .getResultList();
        return found.size() == 1 ? Optional.of(found.getFirst()) : Optional.empty();
    }

    /** Counts those among the first places who were left out or erased after the request, and before their mail went. */
    public long countDroppedAmong(ActionId action, int places) {
        return select(
                        "count(d)",
                        Long.class,
                        action,
                        "d.place <= :places and (d.state = :leftOut or (d.state = :pending and d.address is null))")
                .setParameter("places", places)
                .setParameter("leftOut", NOT_SENT)
                .setParameter("pending", PENDING)
                .getSingleResult();
    }

    public List<String> addressesLeftOut(ActionId action, String cause, int limit) {
        return select(
                        "d.address",
                        String.class,
                        action,
                        "d.state = :leftOut and d.cause = :cause and d.address is not null order by d.place")
                .setParameter("leftOut", NOT_SENT)
                .setParameter("cause", cause)
                .setMaxResults(limit)
                .getResultList();
    }

    /**
     * The contact ids and address keys of those whom the campaign has reached, may have reached or will reach, and
     * of those whom it left out because an earlier one had reached them.
     */
    public Set<String> reachedBy(Action campaign) {
        Set<String> keys = new HashSet<>();
        select(
                        "d.contactId, d.address",
                        Object[].class,
                        campaign.id(),
                        "(d.cause = :reached or d.state not in :missed)")
                .setParameter("reached", CampaignExclusions.REACHED.code())
                .setParameter(
                        "missed",
                        campaign.state().hasEnded() ? List.of(NOT_SENT, REFUSED, PENDING) : List.of(NOT_SENT, REFUSED))
                .getResultList()
                .forEach(row -> Collections.addAll(
                        keys, (String) row[0], row[1] instanceof String address ? Texts.addressKey(address) : null));
        return keys;
    }

    /** Counts the pending recipients whom the other campaign reaches too. */
    public int countSharedWith(ActionId action, Action other) {
        List<String> pending = select("d.contactId", String.class, action, "d.state = :pending")
                .setParameter("pending", PENDING)
                .getResultList();
        return Sets.intersection(Set.copyOf(pending), reachedBy(other)).size();
    }

    private TypedQuery<Delivery> where(ActionId action, String condition) {
        return select("d", Delivery.class, action, condition);
    }

    private <T> TypedQuery<T> select(String what, Class<T> type, ActionId action, String condition) {
        return entities.createQuery(
                        "select " + what + " from Delivery d where d.actionId = :action and " + condition, type)
                .setParameter("action", action.value());
    }

    private static Optional<Delivery> first(TypedQuery<Delivery> query) {
        return query.setMaxResults(1).getResultList().stream().findFirst();
    }
}
