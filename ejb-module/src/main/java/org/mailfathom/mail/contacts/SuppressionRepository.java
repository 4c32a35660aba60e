package org.mailfathom.mail.contacts;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.ContactId;
import org.mailfathom.mail.contacts.StoredSuppression.Content;
import org.mailfathom.mail.contacts.Suppression.Reason;
import org.mailfathom.platform.actions.ActionChunkPlan;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.ServerKey;
import org.mailfathom.platform.database.Transaction;

/**
 * Stores suppressions. One from a campaign is stored for its member and for its account, so that it holds for all of the
 * member's lists and for all who share the account. One from other mail is stored only for the account.
 *
 * <p>Rows are added by SQL, because the outcome of a send may be stored after the container has closed its entity managers.
 */
@Component
public class SuppressionRepository {
    @PersistenceContext
    EntityManager entities;

    @Inject
    ServerKey serverKey;

    /**
     * Suppresses an address for an account, and for a member unless that is empty. A more serious reason stays. Call it before
     * any change to a delivery, since it takes the server-wide lock.
     */
    public void add(
            Transaction transaction, String member, String accountId, String address, Reason reason, Instant now) {
        String digest = digestOf(address);
        if (!member.isEmpty()) {
            store(transaction, member, new Content(digest, "", address, reason, null, now));
        }
        // Those who share the account must not learn who is on a member's list.
        store(
                transaction,
                member,
                new Content(digest, accountId, member.isEmpty() ? address : null, reason, null, now));
    }

    @Transactional
    public Optional<Suppression> find(String member, String accountId, String address) {
        return Optional.ofNullable(among(new SuppressionOwners(member, List.of(accountId)), List.of(address))
                .get(address));
    }

    /** Keeps an unsubscribe from bringing back the address of somebody who was erased. */
    @Transactional
    public void forgetAddressUnlessInBook(String member, String address) {
        var transaction = new Transaction(entities);
        if (new ContactBulkWriter(new ContactBook(transaction, member, List.of(), false))
                .idsHolding(List.of(Texts.addressKey(address)), false)
                .isEmpty()) {
            forgetAddresses(transaction, member, List.of(address));
        }
    }

    /** Counts the people who have a suppressed address. */
    public int countSuppressed(ContactBook book, List<ContactData> people) {
        Set<String> suppressed = among(SuppressionOwners.of(book), ContactData.addressKeysOf(people))
                .keySet();
        return (int) people.stream()
                .filter(person -> person.addressKeys().stream().anyMatch(suppressed::contains))
                .count();
    }

    void addForMember(String member, String address, Reason reason, @Nullable String note, Instant now) {
        store(new Transaction(entities), member, new Content(digestOf(address), "", address, reason, note, now));
    }

    /** Merges the content with the row that is there, and gives that a new serial. */
    void store(Transaction transaction, String member, Content added) {
        transaction.lockServerWide();
        String row = " from suppression where digest = ? and member_name = ? and account_id = ?";
        String rowMember = added.accountId().isEmpty() ? member : "";
        Suppression merged = transaction
                .first(
                        "select address, reason, note, since" + row,
                        SuppressionRepository::read,
                        added.digest(),
                        rowMember,
                        added.accountId())
                .map(earlier -> earlier.and(added.toSuppression(0)))
                .orElse(added.toSuppression(0));
        transaction.update("delete" + row, added.digest(), rowMember, added.accountId());
        transaction.update(
                "insert into suppression (digest, member_name, account_id, serial, address, reason, note, since) values (?, ?, ?, nextval('outreach_serials'), ?, ?, ?, ?)",
                added.digest(),
                rowMember,
                added.accountId(),
                merged.address(),
                merged.reason().name(),
                merged.note(),
                merged.since().toEpochMilli());
    }

    /** A person who has opted out stays suppressed when the address under which they did so is taken from their contact. */
    void carryOver(ContactBook book, ContactData before, ContactData after, Instant now) {
        List<String> dropped = before.addressKeys().stream()
                .filter(key -> !after.addressKeys().contains(key))
                .toList();
        among(SuppressionOwners.of(book), dropped).values().stream()
                .filter(Suppression::concernsThePerson)
                .reduce(Suppression::and)
                .ifPresent(
                        held -> addForMember(book.member(), after.preferredAddress(), held.reason(), held.note(), now));
    }

    /** Finds what keeps campaigns from an address: its own suppression, or one under another address of its contact. */
    Optional<Suppression> holdingFor(SuppressionOwners owners, String address) {
        return inForce(owners, address).entrySet().stream()
                .map(held -> held.getValue().appliedTo(address, !held.getKey().equals(address)))
                .reduce(Suppression::and);
    }

    /** Finds why campaigns leave out each of the contacts, at their preferred address. */
    Map<ContactId, Reason> reasonsFor(SuppressionOwners owners, List<Contact> contacts) {
        Map<String, Suppression> held = among(
                owners,
                contacts.stream()
                        .flatMap(contact -> contact.addresses().stream())
                        .toList());
        Map<ContactId, Reason> reasons = new HashMap<>();
        for (Contact contact : contacts) {
            reasonFor(contact, contact.preferredAddress(), held)
                    .ifPresent(reason -> reasons.put(contact.contactId(), reason));
        }
        return reasons;
    }

    static Optional<Reason> reasonFor(Contact contact, String address, Map<String, Suppression> held) {
        return contact.addresses().stream()
                .flatMap(own -> Stream.ofNullable(held.get(own))
                        .filter(one -> one.concernsThePerson() || Texts.isSameAddress(own, address)))
                .map(Suppression::reason)
                .max(Comparator.naturalOrder());
    }

    /** Removes all that {@link #holdingFor} finds, and returns it. */
    @CanIgnoreReturnValue
    List<Content> lift(SuppressionOwners owners, String address) {
        return remove(rowsOf(owners, inForce(owners, address).keySet()));
    }

    @CanIgnoreReturnValue
    List<Content> remove(List<StoredSuppression> rows) {
        rows.forEach(entities::remove);
        return rows.stream().map(StoredSuppression::content).toList();
    }

    /** Lists the newest first. Those of erased people are left out, and can be found only by their address. */
    List<Suppression> below(SuppressionOwners owners, long serial, int limit) {
        List<String> digests = entities.createQuery("""
                        select s.digest from StoredSuppression s
                        where (s.memberName = :member or s.memberName = '') and s.accountId in :accounts
                        group by s.digest having count(s.address) > 0 and max(s.serial) < :serial order by max(s.serial) desc""", String.class)
                .setParameter("member", owners.member())
                .setParameter(
                        "accounts",
                        Stream.concat(Stream.of(""), owners.accounts().stream()).toList())
                .setParameter("serial", serial)
                .setMaxResults(limit)
                .getResultList();
        return merged(rowsWith(owners, digests)).values().stream()
                .sorted(Comparator.comparingLong(Suppression::serial).reversed())
                .toList();
    }

    /** Finds the suppressions of the addresses, by the addresses as they were given. */
    Map<String, Suppression> among(SuppressionOwners owners, Collection<String> addresses) {
        Map<String, List<String>> digests = Maps.toMap(addresses, address -> digestsOf(List.of(address)));
        Map<String, Suppression> found =
                merged(rowsWith(owners, ImmutableSet.copyOf(Iterables.concat(digests.values()))));
        Map<String, Suppression> held = new LinkedHashMap<>();
        digests.forEach((address, own) -> own.stream()
                .flatMap(digest -> Stream.ofNullable(found.get(digest)))
                .reduce(Suppression::and)
                .ifPresent(suppression -> held.put(address, suppression)));
        return held;
    }

    List<StoredSuppression> rowsOf(SuppressionOwners owners, Collection<String> addresses) {
        return rowsWith(owners, digestsOf(addresses));
    }

    /** The suppressions still hold, by their digests. */
    void forgetAddresses(Transaction transaction, String member, Collection<String> addresses) {
        transaction.update(
                "update suppression set address = null, note = null where digest = any(?) and (member_name = ? or account_id in (select id from account where member_name = ?))",
                digestsOf(addresses),
                member,
                member);
    }

    String digestOf(String address) {
        return digestOfKey(Texts.addressKey(address.strip()));
    }

    /** Every digest under which the addresses may be stored. One of an erased person cannot be made anew. */
    List<String> digestsOf(Collection<String> addresses) {
        return addresses.stream()
                .flatMap(address -> Texts.storedAddressKeys(address.strip()).stream())
                .distinct()
                .map(this::digestOfKey)
                .toList();
    }

    private String digestOfKey(String key) {
        return serverKey.digest("suppressed: " + key);
    }

    /** The address's own suppression first, and then those of its contact's other addresses that concern the person. */
    private Map<String, Suppression> inForce(SuppressionOwners owners, String address) {
        List<String> addresses = Lists.newArrayList(address);
        addresses.addAll(entities.createQuery("""
                        select other.address from ContactAddress own, ContactAddress other
                        where own.addressKey in :keys and own.memberName = :member and other.contactId = own.contactId and other.addressKey <> own.addressKey""", String.class)
                .setParameter("keys", Texts.storedAddressKeys(address.strip()))
                .setParameter("member", owners.member())
                .getResultList());
        return Maps.filterEntries(
                among(owners, addresses),
                held -> held.getKey().equals(address) || held.getValue().concernsThePerson());
    }

    private List<StoredSuppression> rowsWith(SuppressionOwners owners, Collection<String> digests) {
        List<StoredSuppression> rows = new ArrayList<>();
        for (List<String> some : Iterables.partition(digests, ActionChunkPlan.CHUNK_SIZE)) {
            entities.createQuery(
                            "select s from StoredSuppression s where s.digest in :digests", StoredSuppression.class)
                    .setParameter("digests", some)
                    .getResultStream()
                    .filter(row -> row.isIn(owners))
                    .forEach(rows::add);
        }
        return rows;
    }

    private static Map<String, Suppression> merged(List<StoredSuppression> rows) {
        return rows.stream()
                .collect(toMap(row -> row.content().digest(), StoredSuppression::toSuppression, Suppression::and));
    }

    private static Suppression read(ResultSet row) throws SQLException {
        return new Suppression(
                row.getString(1),
                Reason.valueOf(row.getString(2)),
                row.getString(3),
                Instant.ofEpochMilli(row.getLong(4)),
                null,
                0);
    }
}
