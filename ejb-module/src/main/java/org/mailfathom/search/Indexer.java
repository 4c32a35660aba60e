package org.mailfathom.search;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.mailfathom.config.AccountSettings;
import org.mailfathom.config.Settings;
import org.mailfathom.database.Database;
import org.mailfathom.database.Disk;
import org.mailfathom.embedding.Vectors;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Signal;
import org.mailfathom.mailbox.Derived;
import org.mailfathom.mailbox.Revisions;
import org.mailfathom.mailbox.SpamVerdicts;
import org.mailfathom.mailbox.VisibleEmail;
import org.mailfathom.mailbox.Whereabouts;
import org.mailfathom.mime.ParsedMail;

/** Keeps the index in step with the database, by following each account's revisions. */
@Component
public final class Indexer {
    private static final int BATCH = 500;

    /** A commit only saves work after a crash, so it can be rare. */
    private static final Duration COMMIT_EVERY = Duration.ofSeconds(20);

    // Each showing writes a segment, and small ones cost much in merging. So a flood of changes is shown only now and
    // then.
    private static final int FLOOD = 200;
    private static final Duration SHOW_EVERY = Duration.ofSeconds(2);
    private static final Duration LULL = Duration.ofMillis(600);

    private final Settings settings;
    private final Database database;
    private final MailIndex index;
    private final Demand demand;
    private final Signal signal = new Signal();

    @Inject
    public Indexer(Settings settings, Database database, MailIndex index, Demand demand) {
        this.demand = demand;
        this.settings = settings;
        this.database = database;
        this.index = index;
    }

    /** Says that there are new revisions. Nothing is lost without it, only time. */
    public void wake() {
        signal.raise();
    }

    /** Runs until {@link #stop}. */
    public void follow() {
        var sinceCommit = Stopwatch.createStarted();
        var sinceShown = Stopwatch.createStarted();
        var sinceFlood = Stopwatch.createStarted();
        signal.repeat("Indexing", COMMIT_EVERY, () -> {
            if (Disk.of(settings.home()).isFull()) {
                signal.rest(Signal.LOOK_FOR_ROOM);
                return true;
            }
            int taken = 0;
            for (AccountSettings account : settings.accounts()) {
                taken += takeIn(account.id());
            }
            if (taken >= FLOOD) {
                sinceFlood.reset().start();
            }
            if (sinceShown.elapsed().compareTo(SHOW_EVERY) >= 0
                    || sinceFlood.elapsed().compareTo(LULL) >= 0) {
                index.show();
                sinceShown.reset().start();
            }
            if (sinceCommit.elapsed().compareTo(COMMIT_EVERY) >= 0) {
                index.commit();
                sinceCommit.reset().start();
            }
            if (taken == 0 && index.hasUnshown()) {
                signal.rest(LULL.dividedBy(4));
                return true;
            }
            return taken > 0;
        });
    }

    public void stop() {
        signal.stop();
    }

    /** Has searches show these emails as they are now, however far the index is behind. */
    public void takeInNow(List<Long> keys) throws IOException {
        if (!keys.isEmpty()) {
            index.change((writer, progress) -> {
                write(writer, keys);
                return progress;
            });
            index.refresh();
        }
    }

    /** The same for emails that have just changed. Where the index is close behind, it catches up instead, and so takes each in only once. */
    public void catchUpWith(String accountId, List<Long> keys) throws IOException {
        long latest = database.call(transaction -> Revisions.latest(transaction, accountId));
        for (int left = keys.size() / BATCH + 2; left > 0 && index.progress().revisionOf(accountId) < latest; left--) {
            advance(accountId);
        }
        if (index.progress().revisionOf(accountId) < latest || index.isRebuilding()) {
            takeInNow(keys);
        }
    }

    /** Like {@link #takeInNow}, and no crash takes it back. Others get their turn in between. */
    public void takeInForGood(List<Long> keys) throws IOException {
        for (List<Long> some : Lists.partition(keys, BATCH)) {
            demand.indexed(some.size());
            takeInNow(some);
        }
        index.commit();
    }

    /** Catches up, and leaves nothing in the index's files of an email that is gone, or of an earlier text of one. */
    public void tidy() throws IOException {
        for (String account : settings.accountIds()) {
            long latest = database.call(transaction -> Revisions.latest(transaction, account));
            while (index.progress().revisionOf(account) < latest) {
                advance(account);
            }
        }
        List<Long> held = new ArrayList<>();
        index.read(searcher -> {
            Matches.visit(searcher, new MatchAllDocsQuery(), match -> held.add(match.number(EmailDocument.KEY)));
            return held;
        });
        for (List<Long> keys : Lists.partition(held, BATCH)) {
            Set<Long> stored = Set.copyOf(
                    database.call(transaction -> transaction.numbers("select id from email where id = any(?)", keys)));
            takeInNow(keys.stream().filter(key -> !stored.contains(key)).toList());
        }
        index.expunge();
    }

    /** Takes in the next changes, and says whether there were any. */
    public boolean advance(String accountId) throws IOException {
        long before = index.progress().revisionOf(accountId);
        takeIn(accountId);
        index.show();
        return index.progress().revisionOf(accountId) != before;
    }

    /** Gives how many there were. Searches may not see them yet. */
    private int takeIn(String accountId) throws IOException {
        var taken = new AtomicInteger();
        index.write((writer, progress) -> {
            // Read first: every change up to it has committed, so if none is found, those that there were are purged.
            long latest = database.call(transaction -> Revisions.latest(transaction, accountId));
            if (latest == progress.revisionOf(accountId)) {
                return progress;
            }
            List<Revisions.Change> changes = database.call(
                    transaction -> Revisions.after(transaction, accountId, progress.revisionOf(accountId), BATCH));
            demand.indexed(changes.size());
            taken.set(changes.size());
            Set<Long> restated = restate(writer, changes);
            write(
                    writer,
                    changes.stream()
                            .map(Revisions.Change::emailKey)
                            .filter(key -> !restated.contains(key))
                            .toList());
            return progress.at(
                    accountId, changes.isEmpty() ? latest : changes.getLast().revision());
        });
        return taken.get();
    }

    /** Makes the index hold these emails as they are now. What no tool may see is kept out of it, but not the mail of an account that has left the configuration: that may come back. */
    void write(IndexWriter writer, List<Long> keys) throws IOException {
        List<String> accountIds =
                database.call(transaction -> transaction.list("select id from account", row -> row.getString(1)));
        Map<Long, VisibleEmail> visible =
                database.call(transaction -> VisibleEmail.among(transaction, keys, accountIds));
        Map<Long, Supplier<ParsedMail>> mails = database.call(transaction -> Derived.of(transaction, visible.keySet()));
        var vectors = database.call(transaction -> Vectors.of(transaction, visible.keySet()));
        Set<Long> spam = database.call(transaction -> new SpamVerdicts(transaction).spamAmong(keys));
        for (long key : keys) {
            if (visible.get(key) instanceof VisibleEmail email && mails.get(key) instanceof Supplier<ParsedMail> mail) {
                ParsedMail parsed = mail.get();
                writer.updateDocument(
                        EmailDocument.keyTerm(key),
                        EmailDocument.of(
                                email,
                                parsed,
                                EmailDocument.filesOf(database, key, parsed),
                                vectors.row(key),
                                spam.contains(key)));
            } else {
                writer.deleteDocuments(EmailDocument.keyTerm(key));
            }
        }
    }

    /** Changes the standing alone of the visible emails whose content the index holds as it is, and gives those. */
    private Set<Long> restate(IndexWriter writer, List<Revisions.Change> changes) throws IOException {
        Map<Long, Long> contentRevisions = changes.stream()
                .filter(change -> change.contentRevision() < change.revision())
                .collect(toMap(Revisions.Change::emailKey, Revisions.Change::contentRevision));
        if (contentRevisions.isEmpty()) {
            return Set.of();
        }
        index.refresh();
        List<Long> held = index.read(searcher -> {
            List<Long> keys = new ArrayList<>();
            Matches.visit(searcher, IndexQuery.withKeys(contentRevisions.keySet()), match -> {
                long key = match.number(EmailDocument.KEY);
                if (Objects.equals(contentRevisions.get(key), match.number(EmailDocument.CONTENT_REVISION))) {
                    keys.add(key);
                }
            });
            return keys;
        });
        Map<Long, Whereabouts> visible = database.call(
                transaction -> Maps.filterValues(Whereabouts.of(transaction, held), Whereabouts::isVisible));
        for (Whereabouts email : visible.values()) {
            writer.updateBinaryDocValue(
                    EmailDocument.keyTerm(email.key()),
                    EmailDocument.STANDING,
                    Standing.of(email).packed());
        }
        return visible.keySet();
    }
}
