package org.mailfathom.mail.contacts;

import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.ContactId;
import org.mailfathom.mail.contacts.ContactBook.Position;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Texts;

/** Finds the people on a member's list for a campaign, and whether each is suppressed for the account that sends it. */
@Component
@Transactional
public class CampaignAddresseeFinder {
    /** {@code suppressed} is why no campaign may reach them. */
    public record Addressee(Contact contact, Suppression.@Nullable Reason suppressed) {}

    @Inject
    ContactBookFactory books;

    @Inject
    SuppressionRepository suppressions;

    /** Refuses a list that does not exist. */
    public ContactList list(String member, String listId) {
        return books.enteredOnly(member).lists().get(listId);
    }

    public boolean exists(String member, String listId) {
        return books.enteredOnly(member).lists().exists(listId);
    }

    /** Lists them by name, after the last one of the page before. */
    public List<Addressee> page(String member, String accountId, String listId, @Nullable Contact last, int limit) {
        List<Contact> contacts =
                books.enteredOnly(member).page(listId, last == null ? Position.START : Position.of(last), limit);
        var reasons = suppressions.reasonsFor(new SuppressionOwners(member, List.of(accountId)), contacts);
        return contacts.stream()
                .map(contact -> new Addressee(contact, reasons.get(contact.contactId())))
                .toList();
    }

    /** Empty if they are no longer on the list, or no longer have that address. */
    public Optional<Addressee> find(String member, String accountId, String listId, ContactId id, String address) {
        ContactBook book = books.enteredOnly(member);
        return book.find(id)
                .filter(contact -> contact.addresses().stream().anyMatch(own -> Texts.isSameAddress(own, address))
                        && book.lists().listsOf(id).contains(listId))
                .map(contact -> {
                    var held =
                            suppressions.among(new SuppressionOwners(member, List.of(accountId)), contact.addresses());
                    return new Addressee(
                            contact,
                            SuppressionRepository.reasonFor(contact, address, held)
                                    .orElse(null));
                });
    }
}
