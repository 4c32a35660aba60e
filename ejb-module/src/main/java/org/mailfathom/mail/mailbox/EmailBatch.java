package org.mailfathom.mail.mailbox;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Collections2;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.mailfathom.mail.EmailId;
import org.mailfathom.platform.blobs.BlobBatch;
import org.mailfathom.platform.core.ParallelMapper;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/**
 * Mails that are being parsed on other threads, and are stored by {@link #commit}, which must follow.
 *
 * @param <P> what the caller knows each mail by
 */
public final class EmailBatch<P> {

    /** Large batches are cheaper, since each commit rewrites most pages of the indexes that have random keys. */
    public static final int MAX_SIZE = 2_000;

    /** A batch is full once its mails have this many bytes. */
    public static final long MAX_BYTES = 8 << 20;

    /** Writes the placements, in the transaction that stores their emails. */
    public interface Placing<P> {
        /** Gets each mail's email key, and returns the emails whose placements it has changed. */
        Collection<Long> place(Transaction transaction, Map<P, Long> emailKeys);
    }

    private record Hashed(EmailId id, HashCode hash, DownloadedMail download) {}

    private final Database database;
    private final FreshEmails freshEmails;
    private final EmailContentStore contents;
    private final String accountId;
    private final Map<P, EmailId> ids = new LinkedHashMap<>();
    private final BlobBatch blobs;
    private final ParallelMapper.Mapping<NewEmail> parsing;

    EmailBatch(
            Database database,
            RawMailStore rawStore,
            ParallelMapper parallelMapper,
            FreshEmails freshEmails,
            String accountId,
            Map<P, DownloadedMail> downloads)
            throws IOException {
        this.database = database;
        this.freshEmails = freshEmails;
        this.contents = rawStore.contents();
        this.accountId = accountId;
        Map<EmailId, Hashed> unknown = new LinkedHashMap<>();
        for (var download : downloads.entrySet()) {
            HashCode hash = download.getValue().bytes().hash(Hashing.sha256());
            EmailId id = EmailId.of(accountId, hash);
            ids.put(download.getKey(), id);
            unknown.putIfAbsent(id, new Hashed(id, hash, download.getValue()));
        }
        if (!ids.isEmpty()) {
            database.call(this::storedKeys).keySet().forEach(unknown::remove);
        }
        BlobBatch begun = rawStore.begin();
        this.blobs = begun;
        this.parsing = parallelMapper.start(
                List.copyOf(unknown.values()),
                mail -> NewEmail.of(accountId, mail.id(), mail.hash(), mail.download(), begun));
    }

    /** Stores the mails that are new, with the placements of all. Returns how many were new. */
    public int commit(Placing<P> placing) throws IOException {
        return commit(placing, false);
    }

    int commit(Placing<P> placing, boolean mayHoldArrivals) throws IOException {
        try (blobs) {
            if (ids.isEmpty()) {
                return 0;
            }
            List<NewEmail> parsed = parsing.finish();
            List<Long> contentBlobs = blobs.store(Lists.transform(parsed, NewEmail::content));
            freshEmails.awaitRoom();
            return database.call(transaction -> {
                EmailRevisions.lock(transaction, accountId);
                // Another batch may have stored some of them since this one began.
                Map<EmailId, Long> keys = storedKeys(transaction);
                var rows = new NewEmailRows(transaction, accountId);
                for (int at = 0; at < parsed.size(); at++) {
                    if (!keys.containsKey(parsed.get(at).id())) {
                        rows.add(parsed.get(at), contentBlobs.get(at));
                    }
                }
                Map<EmailId, Long> added = rows.insert(freshEmails, contents);
                keys.putAll(added);
                Set<Long> changed = new HashSet<>(placing.place(
                        transaction,
                        Maps.transformValues(
                                ids,
                                id -> requireNonNull(
                                        keys.get(id), "An email was erased while a copy was being stored"))));
                if (mayHoldArrivals) {
                    new ArrivalQueue(transaction).add(accountId, added.values());
                }
                added.values().forEach(changed::remove);
                EmailRevisions.touchPlacements(transaction, accountId, changed);
                return added.size();
            });
        }
    }

    private Map<EmailId, Long> storedKeys(Transaction transaction) {
        Map<EmailId, Long> keys = new HashMap<>();
        transaction.forEachAmong(
                "select public_id, id from email where public_id = any(?)",
                row -> keys.put(new EmailId(row.getString(1)), row.getLong(2)),
                Collections2.transform(ids.values(), EmailId::value));
        return keys;
    }
}
