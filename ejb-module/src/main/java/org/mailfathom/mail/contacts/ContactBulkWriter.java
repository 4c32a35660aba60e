package org.mailfathom.mail.contacts;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.ContactId;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Transaction;

/** Looks up, adds and deletes contacts by the thousand, for imports, collection and erasure. It uses SQL batches for their speed. */
public record ContactBulkWriter(ContactBook book) {
    /** The contact that has an address. */
    public record Holder(ContactId id, boolean collected) {}

    private record AddressRow(String addressKey, String contactId, String source) {}

    private record NewContact(
            String id, ContactData data, @Nullable Long emailKey) {}

    /** Finds who has each of the addresses, by its key. An entered contact comes before a collected one. */
    public Map<String, Holder> holdersOf(Collection<String> addressKeys) {
        Map<String, Holder> holders = new HashMap<>();
        for (AddressRow row : rowsOf(addressKeys, true)) {
            holders.putIfAbsent(
                    row.addressKey(),
                    new Holder(new ContactId(row.contactId()), !row.source().isEmpty()));
        }
        return holders;
    }

    /** Adds entered contacts. No contact that the caller sees may have one of their addresses. */
    public void enter(List<ContactData> people, Instant now) {
        deleteHoldersOf(ContactData.addressKeysOf(people));
        insert(
                people.stream()
                        .map(data -> new NewContact(ContactId.random().value(), data, null))
                        .toList(),
                StoredContact.ENTERED,
                now);
    }

    /** Adds collected contacts, each with the key of the email that it was taken from. */
    void addCollected(String accountId, Map<ContactData, Long> emailKeys, Instant now) {
        insert(
                emailKeys.entrySet().stream()
                        .map(person -> new NewContact(ContactId.random().value(), person.getKey(), person.getValue()))
                        .toList(),
                accountId,
                now);
    }

    /** Makes collected contacts entered ones. */
    public void promote(Collection<ContactId> collected, Instant now) {
        Set<String> ids = collected.stream().map(ContactId::value).collect(toSet());
        List<String> keys = transaction()
                .list(
                        "select address_key from contact_address where contact_id = any(?)",
                        row -> row.getString(1),
                        ids);
        delete(Sets.difference(idsHolding(keys, book.narrowed()), ids));
        transaction()
                .update(
                        "update contact set source = '', evidence = null, amended_at = ? where id = any(?)",
                        now.toEpochMilli(),
                        ids);
        transaction().update("update contact_address set source = '' where contact_id = any(?)", ids);
    }

    /** A narrowed caller leaves alone what other accounts have collected. */
    void deleteHoldersOf(List<String> addressKeys) {
        delete(idsHolding(addressKeys, book.narrowed()));
    }

    Set<String> idsHolding(Collection<String> addressKeys, boolean visibleOnly) {
        return rowsOf(addressKeys, visibleOnly).stream()
                .map(AddressRow::contactId)
                .collect(toSet());
    }

    private void delete(Collection<String> ids) {
        transaction().batch("delete from contact where id = ?", ids, id -> Transaction.values(id));
    }

    private List<AddressRow> rowsOf(Collection<String> addressKeys, boolean visibleOnly) {
        List<String> sources = book.sources();
        List<AddressRow> rows = new ArrayList<>();
        transaction()
                .forEachAmong(
                        "select address_key, contact_id, source, member_name from contact_address where address_key = any(?) order by source",
                        row -> {
                            if (row.getString(4).equals(book.member())
                                    && (!visibleOnly || sources.contains(row.getString(3)))) {
                                rows.add(new AddressRow(
                                        Texts.addressKey(row.getString(1)), row.getString(2), row.getString(3)));
                            }
                        },
                        addressKeys.stream()
                                .flatMap(key -> Texts.storedAddressKeys(key).stream())
                                .distinct()
                                .toList());
        return rows;
    }

    private void insert(List<NewContact> contacts, String source, Instant now) {
        transaction()
                .batch(
                        """
                insert into contact (id, member_name, source, evidence, display_name, name_key, preferred_address, note, details,
                    tag_keys, recorded_at, amended_at) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                        contacts,
                        contact -> Transaction.values(
                                contact.id(),
                                book.member(),
                                source,
                                contact.emailKey(),
                                contact.data().displayName(),
                                Texts.caseless(contact.data().displayName()),
                                contact.data().preferredAddress(),
                                contact.data().note(),
                                contact.data().details().stored(),
                                contact.data().details().tagKeys(),
                                now.toEpochMilli(),
                                now.toEpochMilli()));
        transaction()
                .batch(
                        "insert into contact_address (contact_id, member_name, source, address_key, address) values (?, ?, ?, ?, ?)",
                        contacts.stream()
                                .flatMap(contact -> contact.data().addresses().stream()
                                        .map(address -> Map.entry(contact.id(), address)))
                                .toList(),
                        address -> Transaction.values(
                                address.getKey(),
                                book.member(),
                                source,
                                Texts.addressKey(address.getValue()),
                                address.getValue()));
    }

    private Transaction transaction() {
        return book.transaction();
    }
}
