package org.mailfathom.mail.contacts;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.mailfathom.platform.actions.ActionChunkPlan;
import org.mailfathom.platform.actions.ActionErasure;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.ServerKey;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.maintenance.CompactionScheduler;

/**
 * Erases people from a book, and keeps a keyed digest of each address so that collection and imports do not bring them back.
 * It uses SQL, since both look up thousands of addresses.
 */
@Component
public class ContactEraser {
    /** How soon the compaction follows. It holds up every call, so an agent must not be able to start one at will. */
    static final Duration TOOL_COMPACTION_DELAY = Duration.ofHours(1);

    static final Duration OPERATOR_COMPACTION_DELAY = Duration.ofSeconds(10);

    /** Takes the place of an account's id, for an erasure from all present and future accounts. */
    private static final String ALL_ACCOUNTS = "";

    @Inject
    ServerKey serverKey;

    @Inject
    CompactionScheduler compactions;

    @Inject
    Event<ContactErasureEvent> erasing;

    @Inject
    Clock clock;

    /** A narrowed caller erases only within its own accounts. */
    void erase(ContactBook book, List<String> addressKeys, Duration compactionDelay) {
        if (addressKeys.isEmpty()) {
            return;
        }
        Transaction transaction = book.transaction();
        var contacts = new ContactBulkWriter(book);
        Set<String> keys = Set.copyOf(addressKeys);
        Set<String> ids = contacts.idsHolding(keys, false);
        transaction.lockServerWide();
        forgetCopies(book, ids, keys);
        contacts.deleteHoldersOf(addressKeys);
        compactions.schedule(compactionDelay);

        Set<String> digests = digestsOf(keys, book.narrowed() ? book.accounts() : List.of(ALL_ACCOUNTS))
                .keySet();
        transaction.batch(
                "insert into contact_erasure (digest, member_name) values (?, ?)",
                Sets.difference(digests, storedAmong(book, digests)),
                digest -> Transaction.values(digest, book.member()));
    }

    /** Removes the contacts and the addresses from the changes that wait or can still be undone, and has other packages forget them. */
    void forgetCopies(ContactBook book, Set<String> contactIds, Set<String> addressKeys) {
        erasing.fire(new ContactErasureEvent(book.transaction(), book.member(), addressKeys, List.copyOf(contactIds)));
        new ActionErasure(book.transaction(), clock.instant())
                .forgetMatching(
                        ContactActionKind.NAME,
                        book.member(),
                        ContactChange.class,
                        change -> change.mentions(contactIds, addressKeys));
    }

    /** Returns those of the addresses that the member has erased, from all accounts or from one of the book's. */
    public Set<String> erasedAmong(ContactBook book, Collection<String> addressKeys) {
        if (book.transaction()
                .numbers("select 1 from contact_erasure where member_name = ? limit 1", book.member())
                .isEmpty()) {
            return Set.of();
        }
        Map<String, String> keysByDigest =
                digestsOf(addressKeys, Iterables.concat(List.of(ALL_ACCOUNTS), book.accounts()));
        return Set.copyOf(Maps.filterKeys(keysByDigest, storedAmong(book, keysByDigest.keySet())::contains)
                .values());
    }

    private static Set<String> storedAmong(ContactBook book, Set<String> digests) {
        Set<String> stored = new HashSet<>();
        for (List<String> some : Iterables.partition(digests, ActionChunkPlan.CHUNK_SIZE)) {
            // With the member in the condition, H2 may read all of their rows.
            book.transaction()
                    .forEachAmong(
                            "select digest, member_name from contact_erasure where digest = any(?)",
                            row -> {
                                if (row.getString(2).equals(book.member())) {
                                    stored.add(row.getString(1));
                                }
                            },
                            some);
        }
        return stored;
    }

    /** Maps each digest to its address. */
    private Map<String, String> digestsOf(Collection<String> addressKeys, Iterable<String> accounts) {
        Map<String, String> digests = new HashMap<>();
        accounts.forEach(account -> addressKeys.forEach(key -> Texts.storedAddressKeys(key)
                .forEach(stored -> digests.put(serverKey.digest("erased from " + account + ": " + stored), key))));
        return digests;
    }
}
