package org.mailfathom.mail.campaigns;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.ContactId;
import org.mailfathom.mail.campaigns.Campaign.Personalization;
import org.mailfathom.mail.campaigns.UnsubscribeTickets.Ticket;
import org.mailfathom.mail.compose.MailMerge;
import org.mailfathom.mail.compose.OutgoingMessage;
import org.mailfathom.mail.compose.TemplateText;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.contacts.CampaignAddresseeFinder;
import org.mailfathom.mail.contacts.Contact;
import org.mailfathom.mail.contacts.ContactList;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.mail.outbox.DeliveryRecorder;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.actions.ActionFailureReason;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Transaction;

/** Sorts the people on a list into recipients and exclusions, checks that each mail can be written, and stores them all. */
final class CampaignAudienceBuilder {
    private static final int MAX_PEOPLE = 10_000;
    private static final int MAX_EXAMPLES = 3;

    /** To the template, people with the same shape differ only in the lengths of their values. */
    private record Shape(String language, Map<String, TemplateText.ValueKind> kinds) {
        static Shape of(Personalization mail) {
            return new Shape(
                    mail.language(), Map.copyOf(Maps.transformValues(mail.values(), TemplateText.ValueKind::of)));
        }
    }

    private final MailMerge merge;
    private final @Nullable String language;
    private final AccountSettings account;
    private final Set<String> reachedEarlier;
    private final UnsubscribeTickets tickets;
    private final String member = Caller.credential().member();
    private final int generation;
    private final Set<ContactId> seen = new HashSet<>();
    private final Set<String> addressKeys = new HashSet<>();
    private final Map<String, List<String>> variablesByLanguage = new HashMap<>();
    private final Map<DeliveryRecorder.Entry, Personalization> recipients = new LinkedHashMap<>();
    private final List<DeliveryRecorder.Entry> excluded = new ArrayList<>();

    /** {@code reachedEarlier} has contact ids and address keys. */
    CampaignAudienceBuilder(
            MailMerge merge,
            @Nullable String language,
            AccountSettings account,
            Set<String> reachedEarlier,
            UnsubscribeTickets tickets) {
        this.merge = merge;
        this.language = language == null ? null : merge.languageFor(language);
        this.account = account;
        this.reachedEarlier = reachedEarlier;
        this.tickets = tickets;
        this.generation = tickets.generationOf(member);
    }

    void add(CampaignAddresseeFinder.Addressee addressee) {
        Contact contact = addressee.contact();
        // A contact that is renamed while the list is read can be on two pages.
        if (!seen.add(contact.contactId())) {
            return;
        }
        String id = DeliveryRecorder.Entry.newId();
        String address = contact.preferredAddress();
        Optional<HeaderAddress> to =
                MailMerge.recipient(address, contact.valueOf("name").orElse(null));
        ActionFailureReason cause = reachedEarlier.contains(contact.contactId().value())
                        || reachedEarlier.contains(Texts.addressKey(address))
                ? CampaignExclusions.REACHED
                : CampaignExclusions.causeFor(addressee, address, account);
        if (cause == null && to.isPresent() && !addressKeys.add(Texts.addressKey(address))) {
            cause = CampaignExclusions.DUPLICATE;
        }
        if (cause != null || to.isEmpty()) {
            excluded.add(new DeliveryRecorder.Entry(
                    id, contact.contactId(), address, null, requireNonNullElse(cause, CampaignExclusions.UNFIT)));
            return;
        }
        if (recipients.size() == MAX_PEOPLE) {
            throw Refusal.of(
                    Refusal.Code.LIMIT_EXCEEDED,
                    "A campaign goes to at most " + MAX_PEOPLE + " people, and that list has more. Split it.");
        }
        String theirs = languageOf(contact);
        Map<String, String> values = new HashMap<>();
        for (String name : variablesByLanguage.computeIfAbsent(theirs, merge::variablesIn)) {
            contact.valueOf(name).ifPresent(value -> values.put(name, value));
        }
        String ticket =
                tickets.issue(new Ticket(id, member, account.id(), address, generation == 0 ? null : generation));
        recipients.put(
                new DeliveryRecorder.Entry(
                        id, contact.contactId(), address, OutgoingMessage.newMessageId(merge.from()), null),
                new Personalization(to.get(), theirs, values, ticket));
    }

    /** Refuses if there is no recipient, or if the mail cannot be written for one. */
    Campaign build(ContactList list) {
        if (recipients.isEmpty()) {
            String causes = exclusions().entrySet().stream()
                    .map(cause -> cause.getCount() + ": " + cause.getElement().reason())
                    .collect(joining(" "));
            throw Refusal.invalidArgument(
                    "Nobody on that list can be written to. " + (causes.isEmpty() ? "It is empty." : causes));
        }
        Multimaps.index(recipients.values(), Shape::of).asMap().values().forEach(this::requireWritable);
        return new Campaign(merge.onlyIn(variablesByLanguage.keySet()), list.listId(), list.name(), recipients.size());
    }

    /** How many people the list has, with those who are left out. */
    int size() {
        return seen.size();
    }

    Multiset<ActionFailureReason> exclusions() {
        return excluded.stream()
                .map(entry -> requireNonNull(entry.exclusion()))
                .collect(ImmutableMultiset.toImmutableMultiset());
    }

    /** In SQL batches, because a campaign has up to 10,000 recipients. */
    void store(DeliveryRecorder recorder) {
        String action = recorder.request().id().value();
        recorder.add(1, ImmutableList.copyOf(Iterables.concat(recipients.keySet(), excluded)));
        // Whoever was erased since the list was read gets no personalization, and keeps no address.
        recorder.transaction()
                .batch(
                        "insert into campaign_copy (delivery_id, action_id, contact_id, content) select ?, ?, id, ? from contact where id = ?",
                        recipients.keySet(),
                        entry -> Transaction.values(
                                entry.id(),
                                action,
                                Json.store(requireNonNull(recipients.get(entry))),
                                requireNonNull(entry.contactId()).value()));
        recorder.transaction()
                .update(
                        "update delivery set address = null where action_id = ? and not exists (select 1 from contact where id = delivery.contact_id)",
                        action);
    }

    /** Writing thousands of mails would take long. If the mail with the longest values of a shape can be written, all can. */
    private void requireWritable(Collection<Personalization> sameShape) {
        Map<String, String> longest = new HashMap<>();
        BinaryOperator<String> longer = BinaryOperator.maxBy(Comparator.comparingInt(String::length));
        sameShape.forEach(mail -> mail.values().forEach((name, value) -> longest.merge(name, value, longer)));
        if (faultOf(Iterables.get(sameShape, 0).with(longest)).isEmpty()) {
            return;
        }
        List<Personalization> failing = sameShape.stream()
                .filter(mail -> faultOf(mail).isPresent())
                .limit(MAX_EXAMPLES + 1)
                .toList();
        if (!failing.isEmpty()) {
            String examples = failing.stream()
                    .limit(MAX_EXAMPLES)
                    .map(mail -> mail.to().address())
                    .collect(joining(", "));
            throw Refusal.invalidArgument(
                    "Nothing was sent: the mail cannot be written for " + examples
                            + (failing.size() > MAX_EXAMPLES ? " and others. " : ". ")
                            + faultOf(failing.getFirst()).orElseThrow()
                            + " A variable is the contact's name, email or field of that name, or else the default in variables. Inside {{#name}}…{{/name}} it may be missing.");
        }
    }

    private String languageOf(Contact contact) {
        try {
            String fallback = Strings.emptyToNull(merge.defaults().get("language"));
            return language != null
                    ? language
                    : merge.languageFor(contact.valueOf("language").orElse(fallback));
        } catch (Refusal lacking) {
            throw Refusal.invalidArgument(
                    "Nothing was sent: the language of " + contact.preferredAddress() + " does not fit. "
                            + lacking.advice() + " Mend either, or give language to send everybody the same.");
        }
    }

    private Optional<String> faultOf(Personalization mail) {
        try {
            tickets.messageOf(merge, mail);
            return Optional.empty();
        } catch (Refusal refusal) {
            return Optional.of(refusal.advice());
        }
    }
}
