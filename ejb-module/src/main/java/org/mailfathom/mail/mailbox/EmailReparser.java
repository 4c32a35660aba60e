package org.mailfathom.mail.mailbox;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.ThreadId;
import org.mailfathom.mail.mime.MailBody;
import org.mailfathom.platform.blobs.BlobBatch;
import org.mailfathom.platform.blobs.BlobSweeper;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.ParallelMapper;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.jobs.Job;

/** Parses stored mail again, and rewrites the rows that differ now. Threads may merge, but no email gets another threadId. */
@Component
public final class EmailReparser {
    /** A mail whose derived data has changed, and whether its attachments or its text have. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Change(
            RawMail mail,
            DerivedEmailData derived,
            byte[] content,
            ThreadId thread,
            boolean otherFiles,
            boolean otherText) {}

    private record StoredData(ThreadId thread, Supplier<StoredContent> content) {}

    /** {@code arrival} is empty for a mail whose bytes are lost. */
    private record ParseResult(
            RawMail.Condition condition, Optional<UnlinkedReplies.Arrival> arrival, Optional<Change> change) {}

    @Inject
    Database database;

    @Inject
    RawMailStore rawStore;

    @Inject
    EmailContentStore contents;

    @Inject
    BlobSweeper sweeper;

    @Inject
    ParallelMapper parallelMapper;

    /** A mail whose bytes are lost keeps the rows that it has. {@code whenTextChanged} commits with the new ones. */
    public Job.Progress reparse(String accountId, List<Long> keys, BiConsumer<Transaction, List<Long>> whenTextChanged)
            throws IOException {
        // The batch begins before the read, so that an erasure's sweep waits for the copies that are made here.
        try (BlobBatch blobs = rawStore.begin()) {
            return reparse(accountId, keys, whenTextChanged, blobs);
        }
    }

    private Job.Progress reparse(
            String accountId, List<Long> keys, BiConsumer<Transaction, List<Long>> whenTextChanged, BlobBatch blobs)
            throws IOException {
        Map<Long, StoredData> stored = new HashMap<>();
        database.run(transaction -> {
            Map<Long, Supplier<StoredContent>> found = contents.byKey(transaction, keys);
            transaction.forEachAmong(
                    "select id, thread_id from email where id = any(?)",
                    row -> stored.put(
                            row.getLong(1),
                            new StoredData(new ThreadId(row.getString(2)), requireNonNull(found.get(row.getLong(1))))),
                    found.keySet());
        });
        List<ParseResult> readings = parallelMapper.map(
                rawStore.load(stored.keySet()), mail -> read(mail, requireNonNull(stored.get(mail.key()))));
        List<Change> changes = readings.stream()
                .flatMap(parseResult -> parseResult.change().stream())
                .toList();
        Multiset<RawMail.Condition> conditions = HashMultiset.create(Lists.transform(readings, ParseResult::condition));
        if (!changes.isEmpty()) {
            List<Long> blobIds = blobs.store(Lists.transform(changes, Change::content));
            Map<Long, Long> byKey = new HashMap<>();
            changes.forEach(change -> byKey.put(change.mail().key(), blobIds.get(byKey.size())));
            database.run(transaction -> {
                store(transaction, accountId, changes, whenTextChanged);
                EmailContentStore.replace(transaction, byKey);
            });
            sweeper.request();
        }
        List<UnlinkedReplies.Arrival> arrivals =
                readings.stream().flatMap(result -> result.arrival().stream()).toList();
        database.run(transaction -> joinUnlinkedReplies(transaction, accountId, arrivals));
        return new Job.Progress(
                keys.size(), conditions.count(RawMail.Condition.DAMAGED), conditions.count(RawMail.Condition.MISSING));
    }

    private static ParseResult read(RawMail mail, StoredData stored) throws IOException {
        RawMail.Condition condition = mail.examine();
        if (!condition.isAsStored()) {
            return new ParseResult(condition, Optional.empty(), Optional.empty());
        }
        DerivedEmailData derived = DerivedEmailData.of(
                mail.accountId(),
                mail.id(),
                mail.bytes(),
                condition == RawMail.Condition.HEADERS_ONLY,
                mail.receivedAt());
        var member = new UnlinkedReplies.Member(mail.key(), derived.sentAt().toEpochMilli(), stored.thread());
        return new ParseResult(
                condition,
                Optional.of(new UnlinkedReplies.Arrival(member, derived.clues(), null)),
                changeOf(mail, derived, stored));
    }

    private static Optional<Change> changeOf(RawMail mail, DerivedEmailData derived, StoredData stored) {
        StoredContent content = stored.content().get();
        if (Arrays.equals(derived.parsed(), content.parsedJson())
                && Arrays.equals(derived.listFields(), content.listFieldsJson())) {
            return Optional.empty();
        }
        JsonNode before = treeOf(content.parsedJson());
        JsonNode after = treeOf(derived.parsed());
        Predicate<String> differs = part -> !before.at(part).equals(after.at(part));
        return Optional.of(new Change(
                mail,
                derived,
                derived.packWith(content.raw()),
                stored.thread(),
                differs.test("/attachments") || differs.test("/inlineImages"),
                Stream.of("/attachments", "/envelope/subject").anyMatch(differs)
                        || !ownTextOf(before).equals(derived.mail().body().ownText())));
    }

    private static String ownTextOf(JsonNode mail) {
        return mail.has("body")
                ? Json.EXACT.convertValue(mail.get("body"), MailBody.class).ownText()
                : "";
    }

    /**
     * Reads a JSON tree, since an earlier release's data may not fit today's records. Damaged data counts as missing.
     */
    private static JsonNode treeOf(byte @Nullable [] json) {
        return json == null ? MissingNode.getInstance() : Json.load(json, JsonNode.class);
    }

    private static void store(
            Transaction transaction,
            String accountId,
            List<Change> all,
            BiConsumer<Transaction, List<Long>> whenTextChanged) {
        EmailRevisions.touch(transaction, accountId, keysOf(all, change -> true));
        Set<Long> present =
                Set.copyOf(transaction.numbers("select id from email where id = any(?)", keysOf(all, change -> true)));
        List<Change> changes = all.stream()
                .filter(change -> present.contains(change.mail().key()))
                .toList();
        Function<Change, List<ThreadId>> links =
                change -> Stream.concat(Stream.of(change.thread()), change.derived().links().stream())
                        .toList();
        var threadAssigner = new ThreadAssigner(
                transaction, changes.stream().map(links).flatMap(List::stream).toList(), List.of());
        changes.forEach(change -> threadAssigner.join(change.mail().key(), links.apply(change)));
        EmailRevisions.touch(transaction, accountId, threadAssigner.saveKeepingIds());
        transaction.batch(
                "update email set message_id = ?, parent_message_id = ?, sent_at = ? where id = ?",
                changes,
                change -> Transaction.values(
                        change.derived().messageId(),
                        change.derived().parentMessageId(),
                        change.derived().sentAt().toEpochMilli(),
                        change.mail().key()));
        transaction.update("delete from attachment_text where email_id = any(?)", keysOf(changes, Change::otherFiles));
        whenTextChanged.accept(transaction, keysOf(changes, Change::otherText));
    }

    /** This takes every mail, changed or not, since an earlier release has stored no digests. */
    private void joinUnlinkedReplies(Transaction transaction, String accountId, List<UnlinkedReplies.Arrival> all) {
        EmailRevisions.lock(transaction, accountId);
        Set<Long> present = Set.copyOf(transaction.listAmong(
                "select id from email where id = any(?)",
                row -> row.getLong(1),
                Lists.transform(all, arrival -> arrival.member().key())));
        if (present.isEmpty()) {
            return;
        }
        var unlinked = new UnlinkedReplies(
                transaction,
                accountId,
                contents,
                all.stream()
                        .filter(arrival -> present.contains(arrival.member().key()))
                        .toList());
        unlinked.save();
        EmailRevisions.touch(
                transaction, accountId, new ThreadAssigner(transaction, List.of(), unlinked.pairs()).saveKeepingIds());
    }

    private static List<Long> keysOf(List<Change> changes, Predicate<Change> which) {
        return changes.stream().filter(which).map(change -> change.mail().key()).toList();
    }
}
