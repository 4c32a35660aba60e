package org.mailfathom.outreach;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.Caller;
import org.mailfathom.composing.Circular;
import org.mailfathom.composing.Letter;
import org.mailfathom.composing.Wording;
import org.mailfathom.config.AccountSettings;
import org.mailfathom.contacts.Audience;
import org.mailfathom.contacts.Contact;
import org.mailfathom.kernel.ContactId;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mime.Address;
import org.mailfathom.outbox.DeliveryLog;
import org.mailfathom.outbox.DeliveryState;
import org.mailfathom.review.Setback;

/** Sorts the people on a list into those who get a mail and those who are left out, and makes sure that each mail can be written. */
final class Roll {
    static final int MOST_PEOPLE = 10_000;
    private static final int EXAMPLES = 3;

    record Person(String deliveryId, ContactId contactId, Campaign.Copy copy) {}

    private record Absent(Contact contact, Setback cause) {}

    /** People with the same shape differ, for the template, only in the lengths of their values. */
    private record Shape(String language, Map<String, Wording.Sort> sorts) {}

    private final Circular circular;
    private final @Nullable String language;
    private final AccountSettings account;
    private final Set<String> reachedEarlier;
    private final Leaving leaving;
    private final int generation;
    private final Map<String, List<String>> variables = new HashMap<>();
    private final List<Person> people = new ArrayList<>();
    private final List<Absent> absent = new ArrayList<>();

    /** {@code reachedEarlier} has contact ids, and addresses in lower case. */
    Roll(
            Circular circular,
            @Nullable String language,
            AccountSettings account,
            Set<String> reachedEarlier,
            Leaving leaving) {
        this.circular = circular;
        this.language = language == null ? null : circular.languageFor(language);
        this.account = account;
        this.reachedEarlier = reachedEarlier;
        this.leaving = leaving;
        this.generation = leaving.generationOf(Caller.credential().member());
    }

    void call(Audience.Addressee addressee) {
        Contact contact = addressee.contact();
        String address = contact.preferredAddress();
        Optional<Address> to =
                Circular.recipient(address, contact.valueOf("name").orElse(null));
        boolean reached = reachedEarlier.contains(contact.contactId().value())
                || reachedEarlier.contains(Texts.caseless(address));
        Optional<Setback> cause =
                reached ? Optional.of(LeftOut.REACHED) : LeftOut.causeFor(addressee, address, account);
        if (cause.isPresent() || to.isEmpty()) {
            absent.add(new Absent(contact, cause.orElse(LeftOut.UNFIT)));
            return;
        }
        if (people.size() == MOST_PEOPLE) {
            throw Refusal.of(
                    Refusal.Code.LIMIT_EXCEEDED,
                    "A campaign goes to at most " + MOST_PEOPLE + " people, and that list has more. Split it.");
        }
        String theirs = languageOf(contact);
        Map<String, String> values = new HashMap<>();
        variables
                .computeIfAbsent(theirs, circular::variablesIn)
                .forEach(name -> contact.valueOf(name).ifPresent(value -> values.put(name, value)));
        String id = DeliveryLog.Entry.newId();
        people.add(new Person(
                id,
                contact.contactId(),
                new Campaign.Copy(
                        to.get(),
                        theirs,
                        values,
                        leaving.issue(
                                new Leaving.Ticket(id, Caller.credential().member(), account.id(), address),
                                generation))));
    }

    /** Writing thousands of mails would take long. If one with the longest values of a shape can be written, all can. */
    void rehearse() {
        for (List<Campaign.Copy> alike : Multimaps.asMap(Multimaps.index(
                        Lists.transform(people, Person::copy),
                        copy -> new Shape(
                                copy.language(), Map.copyOf(Maps.transformValues(copy.values(), Wording.Sort::of)))))
                .values()) {
            Map<String, String> longest = new HashMap<>();
            alike.forEach(copy -> copy.values()
                    .forEach((name, value) ->
                            longest.merge(name, value, BinaryOperator.maxBy(Comparator.comparingInt(String::length)))));
            if (faultOf(alike.getFirst().with(longest)).isPresent()) {
                List<Campaign.Copy> failing = alike.stream()
                        .filter(copy -> faultOf(copy).isPresent())
                        .limit(EXAMPLES + 1)
                        .toList();
                if (!failing.isEmpty()) {
                    throw Refusal.invalidArgument(
                            "Nothing was sent: the mail cannot be written for "
                                    + failing.stream()
                                            .limit(EXAMPLES)
                                            .map(copy -> copy.to().address())
                                            .collect(joining(", "))
                                    + (failing.size() > EXAMPLES ? " and others. " : ". ")
                                    + faultOf(failing.getFirst()).orElseThrow()
                                    + " A variable is the contact's name, email or field of that name, or else the default in variables. Inside {{#name}}…{{/name}} it may be missing.");
                }
            }
        }
    }

    List<Person> people() {
        return people;
    }

    Set<String> languages() {
        return variables.keySet();
    }

    Multiset<Setback> leftOut() {
        return ImmutableMultiset.copyOf(Lists.transform(absent, Absent::cause));
    }

    List<DeliveryLog.Entry> entries() {
        List<DeliveryLog.Entry> entries = new ArrayList<>();
        people.forEach(person -> entries.add(new DeliveryLog.Entry(
                person.deliveryId(),
                entries.size() + 1,
                person.contactId(),
                person.copy().to().address(),
                Letter.newMessageId(circular.from()),
                DeliveryState.PENDING,
                null,
                null)));
        absent.forEach(one -> entries.add(new DeliveryLog.Entry(
                DeliveryLog.Entry.newId(),
                entries.size() + 1,
                one.contact().contactId(),
                one.contact().preferredAddress(),
                null,
                DeliveryState.NOT_SENT,
                one.cause().code(),
                one.cause().reason())));
        return entries;
    }

    private String languageOf(Contact contact) {
        try {
            return language != null
                    ? language
                    : circular.languageFor(contact.valueOf("language")
                            .orElse(Strings.emptyToNull(circular.defaults().get("language"))));
        } catch (Refusal lacking) {
            throw Refusal.invalidArgument(
                    "Nothing was sent: the language of " + contact.preferredAddress() + " does not fit. "
                            + lacking.advice() + " Mend either, or give language to send everybody the same.");
        }
    }

    private Optional<String> faultOf(Campaign.Copy copy) {
        try {
            leaving.letterOf(circular, copy);
            return Optional.empty();
        } catch (Refusal refusal) {
            return Optional.of(refusal.advice());
        }
    }
}
