package org.mailfathom.contacts;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.ObjectArrays;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.ContactId;
import org.mailfathom.kernel.Texts;

/**
 * One member's contacts, as far as a caller that reaches these accounts sees them. A collected contact is a row of
 * its own for each account, so nothing in what a caller is shown comes from an account outside its scope.
 */
record Book(Transaction transaction, String member, List<String> accounts, boolean narrowed) {
    static final String ASSERTED = "";

    private static final String SEEN = "c.member_name = ? and c.source = any(?)";

    /** Of several contacts with one address, an entered one stands for them all, or else the first account's. */
    private static final String FIRST = """
            not exists (select 1 from contact_address mine left join contact_address other on other.address_key = mine.address_key
                where c.source <> '' and mine.contact_id = c.id and other.member_name = c.member_name
                and other.source = any(?) and other.source < c.source)""";

    /** The place after which a list goes on. */
    record After(String nameKey, String id) {}

    /** Changes to one book take turns, so that a check for an address still holds at the commit. */
    Book locked() {
        transaction.list("select name from member where name = ? for update", row -> row.getString(1), member);
        return this;
    }

    Optional<Contact> find(ContactId id) {
        return select("c.id = ?", 1, id.value()).stream().findAny();
    }

    Optional<Contact> holderOf(String addressKey) {
        return select("c.id = any(?) and " + FIRST, 1, idsHolding(addressKey), sources()).stream()
                .findAny();
    }

    List<Contact> list(String search, Contact.@Nullable Origin origin, After after, int most) {
        String ofOrigin =
                origin == null ? "" : origin == Contact.Origin.ASSERTED ? " and c.source = ''" : " and c.source <> ''";
        return select(
                "c.name_key >= ? and (c.name_key > ? or c.id > ?) and " + FIRST + ofOrigin
                        + " and (position(? in c.name_key) > 0 or exists (select 1 from contact_address a where a.contact_id = c.id and position(? in a.address_key) > 0))",
                most,
                after.nameKey(),
                after.nameKey(),
                after.id(),
                sources(),
                search,
                search);
    }

    List<String> collectedAddressKeys() {
        return transaction.list(
                "select distinct address_key from contact_address where member_name = ? and source = any(?)",
                row -> row.getString(1),
                member,
                accounts);
    }

    Contact add(Person person, String source, @Nullable Long evidence, Instant now) {
        ContactId id = ContactId.random();
        transaction.update("""
                insert into contact (id, member_name, source, evidence, display_name, name_key, preferred_address, recorded_at, amended_at)
                values (?, ?, ?, ?, '', '', '', ?, 0)""", id.value(), member, source, evidence, now.toEpochMilli());
        return write(id, person, source, now);
    }

    /** An entered contact takes the place of what was collected for its addresses, or stands before it. */
    Contact write(ContactId id, Person person, String source, Instant now) {
        transaction.update("delete from contact_address where contact_id = ?", id.value());
        if (source.equals(ASSERTED)) {
            deleteHoldersOf(person.addressKeys());
            transaction.update("update contact set evidence = null where id = ?", id.value());
        }
        transaction.update(
                "update contact set source = ?, display_name = ?, name_key = ?, preferred_address = ?, note = ?, amended_at = ? where id = ?",
                source,
                person.displayName(),
                Texts.caseless(person.displayName()),
                person.preferredAddress(),
                person.note(),
                now.toEpochMilli(),
                id.value());
        transaction.batch(
                "insert into contact_address (contact_id, member_name, source, address_key, address) values (?, ?, ?, ?, ?)",
                person.addresses(),
                address -> Transaction.values(id.value(), member, source, Texts.caseless(address), address));
        return find(id).orElseThrow();
    }

    /** A narrowed caller leaves alone what other accounts have collected. */
    void deleteHoldersOf(List<String> addressKeys) {
        for (String key : addressKeys) {
            transaction.update(
                    "delete from contact where id = any(?) and (source = any(?) or not ?)",
                    idsHolding(key),
                    sources(),
                    narrowed);
        }
    }

    private List<String> idsHolding(String addressKey) {
        return transaction.list(
                "select contact_id from contact_address where address_key = ? and member_name = ?",
                row -> row.getString(1),
                addressKey,
                member);
    }

    private List<Contact> select(String condition, int most, Object... parameters) {
        record Row(
                ContactId id,
                boolean asserted,
                String name,
                String preferred,
                @Nullable String note,
                long recordedAt,
                long amendedAt) {}

        List<Row> rows = transaction.list(
                "select c.id, c.source, c.display_name, c.preferred_address, c.note, c.recorded_at, c.amended_at from contact c where "
                        + SEEN + " and " + condition + " order by c.member_name, c.name_key, c.id limit " + most,
                row -> new Row(
                        new ContactId(row.getString(1)),
                        row.getString(2).equals(ASSERTED),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5),
                        row.getLong(6),
                        row.getLong(7)),
                ObjectArrays.concat(new Object[] {member, sources()}, parameters, Object.class));
        ListMultimap<String, String> addresses = ArrayListMultimap.create();
        transaction.forEach(
                "select contact_id, address from contact_address where contact_id = any(?)",
                row -> addresses.put(row.getString(1), row.getString(2)),
                rows.stream().map(row -> row.id().value()).toList());
        return rows.stream()
                .map(row -> new Contact(
                        row.id(),
                        row.name(),
                        addresses.get(row.id().value()).stream()
                                .sorted(Comparator.comparing((String address) -> !address.equals(row.preferred()))
                                        .thenComparing(Texts::caseless))
                                .toList(),
                        row.preferred(),
                        row.note(),
                        row.asserted() ? Contact.Origin.ASSERTED : Contact.Origin.COLLECTED,
                        Instant.ofEpochMilli(row.recordedAt()),
                        Instant.ofEpochMilli(row.amendedAt())))
                .toList();
    }

    private List<String> sources() {
        return Stream.concat(Stream.of(ASSERTED), accounts.stream()).toList();
    }
}
