package org.mailfathom.mail.contacts;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.TypedQuery;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.ContactId;
import org.mailfathom.platform.access.StoredMember;
import org.mailfathom.platform.core.CursorAndTicketCipher;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Transaction;

/**
 * One member's contacts as a caller sees them, for the length of one transaction.
 *
 * @param accounts those whose collected contacts the caller sees
 * @param narrowed the caller may not touch what other accounts have collected
 */
public record ContactBook(Transaction transaction, String member, List<String> accounts, boolean narrowed) {
    private static final String AFTER = "c.nameKey >= :name and (c.nameKey > :name or c.id > :id)";

    /** Of several contacts with one address, only the entered one is listed, or else that of the first account. */
    private static final String NOT_SHADOWED = """
             and not exists (select own.contactId from ContactAddress own where c.source <> '' and own.contactId = c.id and exists (
                select other.contactId from ContactAddress other where other.addressKey = own.addressKey
                    and other.memberName = own.memberName and other.source in :sources and other.source < own.source))""";

    private static final String MATCHES = """
             and (locate(:search, c.nameKey) > 0
                or exists (select a.contactId from ContactAddress a where a.contactId = c.id and (locate(:address, a.addressKey) > 0 or locate(:search, lower(a.address)) > 0)))""";

    /** The position in the order by name after which a page begins. */
    public record Position(String nameKey, String id) {
        public static final Position START = new Position("", "");

        public static Position of(Contact last) {
            return new Position(
                    Texts.caseless(last.displayName()), last.contactId().value());
        }

        static Position open(CursorAndTicketCipher cipher, String purpose, @Nullable String cursor) {
            return cursor == null
                    ? START
                    : cipher.open(purpose, cursor, Position.class).orElseThrow(Refusal::invalidCursor);
        }
    }

    public ContactListRepository lists() {
        return new ContactListRepository(transaction, member);
    }

    /** Makes other changes to this book wait, so that a check for an address still holds at the commit. */
    @CanIgnoreReturnValue
    public ContactBook locked() {
        entities().find(StoredMember.class, member, LockModeType.PESSIMISTIC_WRITE);
        return this;
    }

    Optional<Contact> find(ContactId id) {
        return findAll(List.of(id)).stream().findAny();
    }

    /** The query names only the key, since H2 would otherwise scan the member's contacts by name. */
    List<Contact> findAll(Iterable<ContactId> ids) {
        List<String> values = Streams.stream(ids).map(ContactId::value).toList();
        if (values.isEmpty()) {
            return List.of();
        }
        return withAddresses(entities()
                .createQuery("select c from StoredContact c where c.id in :ids", StoredContact.class)
                .setParameter("ids", values)
                .getResultStream()
                .filter(row -> row.isIn(this))
                .toList());
    }

    /** Finds who has an address. An entered contact comes before a collected one. */
    Optional<Contact> findByAddress(String addressKey) {
        return Optional.ofNullable(new ContactBulkWriter(this)
                        .holdersOf(List.of(addressKey))
                        .get(addressKey))
                .flatMap(holder -> find(holder.id()));
    }

    /** Lists by name the contacts on a list, or with none the whole book. */
    public List<Contact> page(@Nullable String listId, Position after, int limit) {
        return listId == null
                ? search("", null, null, after, limit)
                : select(
                        AFTER
                                + " and exists (select e.listId from ContactListEntry e where e.listId = :list and e.contactId = c.id)",
                        Map.of("name", after.nameKey(), "id", after.id(), "list", listId),
                        limit);
    }

    List<Contact> search(
            String text, @Nullable String tag, Contact.@Nullable Origin origin, Position after, int limit) {
        var condition = new StringBuilder(AFTER + NOT_SHADOWED);
        Map<String, Object> parameters = new HashMap<>(Map.of("name", after.nameKey(), "id", after.id()));
        if (origin != null) {
            condition.append(origin == Contact.Origin.ASSERTED ? " and c.source = ''" : " and c.source <> ''");
        }
        if (tag != null) {
            condition.append(" and locate(:tag, c.tagKeys) > 0");
            parameters.put("tag", "\n" + Texts.caseless(tag.strip()) + "\n");
        }
        if (!text.isEmpty()) {
            condition.append(MATCHES);
            parameters.put("search", Texts.caseless(text));
            parameters.put("address", text.contains("@") ? Texts.addressKey(text) : Texts.domainOf(text));
        }
        return select(condition.toString(), parameters, limit);
    }

    List<String> collectedAddressKeys() {
        return entities()
                .createQuery(
                        "select distinct a.addressKey from ContactAddress a where a.memberName = :member and a.source <> '' and a.source in :sources",
                        String.class)
                .setParameter("member", member)
                .setParameter("sources", sources())
                .getResultStream()
                .map(Texts::addressKey)
                .distinct()
                .toList();
    }

    /** Loads the row of a contact that {@link #find} has found. */
    StoredContact rowOf(Contact contact) {
        return entities().find(StoredContact.class, contact.contactId().value());
    }

    /** Stores a new or a changed contact. An entered one takes the place of what was collected for its addresses. */
    Contact store(StoredContact row, ContactData data, ContactChange.@Nullable Source collectedFrom, Instant now) {
        boolean wasEntered = row.collectedFrom() == null;
        row.update(data, collectedFrom, now);
        entities().persist(row);
        Map<String, String> heldKeys = heldKeysOf(row);
        entities()
                .createQuery("delete from ContactAddress a where a.contactId = :id")
                .setParameter("id", row.id())
                .executeUpdate();
        if (collectedFrom == null) {
            new ContactBulkWriter(this)
                    .deleteHoldersOf(data.addressKeys().stream()
                            .filter(key -> !wasEntered || !heldKeys.containsKey(key))
                            .toList());
        }
        for (String address : data.addresses()) {
            String key = Texts.addressKey(address);
            entities().persist(row.newAddress(heldKeys.getOrDefault(key, key), address));
        }
        entities().flush();
        return row.toContact(data.addresses());
    }

    /** The keys that a contact's addresses are stored under. One of an earlier release stays, since another contact may have today's. */
    private Map<String, String> heldKeysOf(StoredContact row) {
        Map<String, String> keys = new HashMap<>();
        entities()
                .createQuery("select a.addressKey from ContactAddress a where a.contactId = :id", String.class)
                .setParameter("id", row.id())
                .getResultList()
                .forEach(stored -> keys.put(Texts.addressKey(stored), stored));
        return keys;
    }

    List<String> sources() {
        return Stream.concat(Stream.of(StoredContact.ENTERED), accounts.stream())
                .toList();
    }

    private List<Contact> select(String condition, Map<String, ?> parameters, int limit) {
        TypedQuery<StoredContact> query = entities()
                .createQuery(
                        "select c from StoredContact c where c.memberName = :member and c.source in :sources and "
                                + condition + " order by c.memberName, c.nameKey, c.id",
                        StoredContact.class)
                .setParameter("member", member)
                .setParameter("sources", sources())
                // A page is only read, so its rows need not be copied and compared at the commit.
                .setHint("eclipselink.read-only", true)
                .setMaxResults(limit);
        parameters.forEach(query::setParameter);
        return withAddresses(query.getResultList());
    }

    private List<Contact> withAddresses(List<StoredContact> rows) {
        ListMultimap<String, String> addresses = ArrayListMultimap.create();
        if (!rows.isEmpty()) {
            entities()
                    .createQuery(
                            "select a.contactId, a.address from ContactAddress a where a.contactId in :ids",
                            Object[].class)
                    .setParameter("ids", rows.stream().map(StoredContact::id).toList())
                    .getResultList()
                    .forEach(pair -> addresses.put((String) pair[0], (String) pair[1]));
        }
        return rows.stream().map(row -> row.toContact(addresses.get(row.id()))).toList();
    }

    private EntityManager entities() {
        return transaction.entities();
    }
}
