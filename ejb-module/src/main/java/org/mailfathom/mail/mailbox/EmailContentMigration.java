package org.mailfathom.mail.mailbox;

import static java.util.Objects.requireNonNull;

import com.google.auto.service.AutoService;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.mailfathom.mail.config.MailPaths;
import org.mailfathom.platform.blobs.BlobBatch;
import org.mailfathom.platform.blobs.BlobMigration;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.core.LockFile;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/** Moves the bytes, the text and the list fields of each email that schema version 10 stored. */
@AutoService(BlobMigration.class)
public final class EmailContentMigration implements BlobMigration {
    /** The rows of one step are in memory together, and each may have a megabyte of text. */
    private static final int BATCH_SIZE = 200;

    private static final long MAX_LARGE_BYTES = 64 << 20;

    private record Unmoved(long key, String accountId, String sha256, long sizeBytes) {}

    @Override
    public boolean moveSome(Settings settings, Database database, BlobBatch batch) throws IOException {
        List<Unmoved> next = next(database);
        if (next.isEmpty()) {
            return false;
        }
        var oldCopies = new Schema10LargeMail(new MailPaths(settings.home()), database);
        Map<Long, Unmoved> byKey = Maps.uniqueIndex(next, Unmoved::key);
        List<Long> keys = new ArrayList<>();
        List<byte[]> contents = new ArrayList<>();
        Map<Long, Long> large = new HashMap<>();
        for (Schema10EmailRows rows :
                database.call(transaction -> Schema10EmailRows.load(transaction, byKey.keySet()))) {
            Unmoved email = requireNonNull(byKey.get(rows.key()));
            keys.add(rows.key());
            contents.add(rows.content().pack());
            if (rows.bytes() == null) {
                try (InputStream compressed =
                        oldCopies.source(email.accountId(), email.sha256()).openStream()) {
                    large.put(rows.key(), batch.store(compressed::transferTo));
                } catch (NoSuchFileException lost) {
                    // It stays missing, until a rewind downloads it again.
                }
            }
        }
        List<Long> blobIds = batch.store(contents);
        database.run(transaction -> {
            EmailRevisions.lock(transaction, next.getFirst().accountId());
            // A re-derivation or a repair may have given some their content meanwhile.
            Set<Long> due =
                    Set.copyOf(transaction.numbers("select email_id from email_text where email_id = any(?)", keys));
            Map<Long, Long> moved = new HashMap<>();
            IntStream.range(0, keys.size())
                    .filter(number -> due.contains(keys.get(number)))
                    .forEach(number -> moved.put(keys.get(number), blobIds.get(number)));
            EmailContentStore.replace(transaction, moved);
            RawMailStore.addLarge(transaction, Maps.filterKeys(large, due::contains));
            large.keySet().retainAll(due);
        });
        // A running backup may have the old rows. A later compaction then deletes the old copies.
        if (!large.isEmpty()
                && LockFile.take(settings.home().backupLock()).orElse(null) instanceof Closeable noBackup) {
            try (noBackup) {
                database.run(Transaction::flushToDisk);
                for (Unmoved email : Maps.filterKeys(byKey, large::containsKey).values()) {
                    oldCopies.delete(email.accountId(), email.sha256());
                }
            }
        }
        return true;
    }

    /** With the scratch and spool files that a killed process has left. The directory itself may be a link. */
    @Override
    public void deleteOldFiles(Home home) throws IOException {
        Path directory = new MailPaths(home).largeMail();
        if (Files.exists(directory)) {
            for (Path entry : MoreFiles.listFiles(directory)) {
                if (!entry.endsWith("lost+found")) {
                    DirectoryDeleter.delete(entry);
                }
            }
        }
    }

    /** The next emails of one account. */
    private static List<Unmoved> next(Database database) {
        List<Unmoved> found = database.call(transaction -> transaction.list(
                "select id, account_id, sha256, size_bytes from email where id = any(?) order by id",
                row -> new Unmoved(row.getLong(1), row.getString(2), row.getString(3), row.getLong(4)),
                transaction.numbers("select email_id from email_text order by email_id limit ?", BATCH_SIZE)));
        List<Unmoved> taken = new ArrayList<>();
        long bytes = 0;
        for (Unmoved email : found) {
            if (bytes < MAX_LARGE_BYTES
                    && email.accountId().equals(found.getFirst().accountId())) {
                taken.add(email);
                bytes += email.sizeBytes();
            }
        }
        return taken;
    }
}
