package org.mailfathom.mail.contacts;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.EmailRevisions;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.platform.background.BackgroundTask;
import org.mailfathom.platform.cluster.NodeLeases;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.ServerKey;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.search.BulkLoadDeferral;
import org.mailfathom.platform.search.SearchLoadMonitor;

/**
 * Collects contacts from the mail of the accounts that ask for it, by following each account's revisions. It uses SQL, since
 * a first sync brings thousands of emails.
 */
@Component
public class ContactCollector extends BackgroundTask {
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);
    private static final int BATCH_SIZE = 200;

    private record AccountState(AccountSettings account, long revision) {}

    private record Sighting(CorrespondentFinder.Correspondent correspondent, String addressKey, long emailKey) {}

    @Inject
    EmailContentStore contents;

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    ContactEraser eraser;

    @Inject
    ServerKey serverKey;

    @Inject
    NodeLeases leases;

    @Inject
    Clock clock;

    @Inject
    SearchLoadMonitor load;

    private final BulkLoadDeferral deferral = new BulkLoadDeferral();

    /** Each account as it was when there was last nothing to do. While it stays so, it costs no transaction. */
    private final Map<String, AccountState> idle = new ConcurrentHashMap<>();

    public ContactCollector() {
        super("Collecting contacts", POLL_INTERVAL);
    }

    @Override
    protected boolean runOnce() {
        if (deferral.holdsBack(load)) {
            return false;
        }
        List<String> leased = leases.heldResourceIds();
        Map<String, Long> revisions = database.call(transaction -> EmailRevisions.latest(transaction, leased));
        boolean worked = false;
        for (AccountSettings account : MailSettings.of(settings).accounts()) {
            if (revisions.get(account.id()) instanceof Long revision
                    && !new AccountState(account, revision).equals(idle.get(account.id()))) {
                if (database.call(transaction -> processChanges(transaction, account))) {
                    worked = true;
                } else {
                    idle.put(account.id(), new AccountState(account, revision));
                }
            }
        }
        if (!worked) {
            deferral.caughtUp();
        }
        return worked;
    }

    private boolean processChanges(Transaction transaction, AccountSettings account) {
        if (!account.collection().enabled()) {
            // What it collected earlier must still go when its mail is hidden.
            ContactCleanup.deleteHidden(transaction, account.id());
            return false;
        }
        List<Long> cursor =
                transaction.numbers("select revision from contact_collection where account_id = ?", account.id());
        List<EmailRevisions.Change> changes =
                EmailRevisions.after(transaction, account.id(), Iterables.getFirst(cursor, 0L), BATCH_SIZE);
        if (changes.isEmpty()) {
            return false;
        }
        ContactBook book = new ContactBook(transaction, account.member(), List.of(account.id()), true).locked();
        List<Long> keys = Lists.transform(changes, EmailRevisions.Change::emailKey);
        ContactCleanup.deleteHidden(transaction, account.id(), keys);
        collect(book, account, sightingsIn(book, keys));
        transaction.update(
                cursor.isEmpty()
                        ? "insert into contact_collection (revision, account_id) values (?, ?)"
                        : "update contact_collection set revision = ? where account_id = ?",
                changes.getLast().revision(),
                account.id());
        return true;
    }

    private List<Sighting> sightingsIn(ContactBook book, List<Long> emailKeys) {
        FolderTree tree = FolderTree.of(book.transaction(), book.accounts());
        Map<Long, VisibleEmail> visible = VisibleEmail.among(book.transaction(), emailKeys, book.accounts());
        List<Sighting> sightings = new ArrayList<>();
        new TreeMap<>(contents.parsed(book.transaction(), visible.keySet())).forEach((key, mail) -> {
            Set<Long> folderIds = requireNonNull(visible.get(key)).folderPaths().keySet();
            CorrespondentFinder.in(mail.get().envelope(), tree.where(folder -> folderIds.contains(folder.id())), tree)
                    .forEach(found -> sightings.add(
                            new Sighting(found, Texts.addressKey(found.address().address()), key)));
        });
        return sightings;
    }

    private void collect(ContactBook book, AccountSettings account, List<Sighting> sightings) {
        var writer = new ContactBulkWriter(book);
        Set<String> seen = sightings.stream().map(Sighting::addressKey).collect(toSet());
        Set<String> skipped = new HashSet<>(writer.holdersOf(seen).keySet());
        skipped.addAll(eraser.erasedAmong(book, Sets.difference(seen, skipped)));
        MailSettings.of(settings).accounts().stream()
                .filter(other -> other.member().equals(book.member()))
                .forEach(other -> skipped.addAll(other.ownAddresses()));
        Map<ContactData, Long> collected = new HashMap<>();
        for (Sighting sighting : sightings) {
            if (!skipped.contains(sighting.addressKey())
                    && !account.collection().excluded().cover(sighting.addressKey())
                    && (sighting.correspondent().writtenTo() || wroteBefore(book.transaction(), account, sighting))) {
                collected.put(sighting.correspondent().toContactData(), sighting.emailKey());
                skipped.add(sighting.addressKey());
            }
        }
        writer.addCollected(account.id(), collected, clock.instant());
    }

    /** One email makes nobody a correspondent, however often its flags change. */
    private boolean wroteBefore(Transaction transaction, AccountSettings account, Sighting sighting) {
        String digest = serverKey.digest("wrote to " + account.id() + ": " + sighting.addressKey());
        List<Long> first = transaction.numbers("select email_key from contact_sighting where digest = ?", digest);
        if (first.isEmpty()) {
            transaction.update(
                    "insert into contact_sighting (digest, email_key) values (?, ?)", digest, sighting.emailKey());
        }
        return !first.isEmpty() && first.getFirst() != sighting.emailKey();
    }
}
