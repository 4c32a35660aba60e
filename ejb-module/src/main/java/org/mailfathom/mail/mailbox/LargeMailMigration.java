package org.mailfathom.mail.mailbox;

import com.google.auto.service.AutoService;
import com.google.common.io.MoreFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.config.MailPaths;
import org.mailfathom.platform.blobs.BlobBatch;
import org.mailfathom.platform.blobs.BlobMigration;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.database.BackupLock;
import org.mailfathom.platform.database.Database;

/**
 * Moves the bytes of the large mail that schema version 10 stored. It goes by the old copies themselves, since a
 * re-derivation moves an email's rows and leaves its old copy where it is.
 */
@AutoService(BlobMigration.class)
public final class LargeMailMigration implements BlobMigration {
    private static final int BATCH_SIZE = 20;

    /** Null until the first step. No old copy is ever added, so they are listed once. */
    private @Nullable List<Schema10LargeMail.Copy> left;

    @Override
    public boolean moveSome(Settings settings, Database database, BlobBatch batch) throws IOException {
        var oldCopies = new Schema10LargeMail(new MailPaths(settings.home()), database);
        List<Schema10LargeMail.Copy> all = left != null ? left : oldCopies.all();
        left = all;
        if (all.isEmpty()) {
            return false;
        }
        String accountId = all.getFirst().accountId();
        List<Schema10LargeMail.Copy> next = all.stream()
                .limit(BATCH_SIZE)
                .takeWhile(copy -> copy.accountId().equals(accountId))
                .toList();
        Map<Schema10LargeMail.Copy, Long> blobIds = new HashMap<>();
        for (Schema10LargeMail.Copy copy : next) {
            if (oldCopies.unmovedKey(copy).isPresent()) {
                try (InputStream compressed =
                        oldCopies.source(accountId, copy.sha256()).openStream()) {
                    blobIds.put(copy, batch.store(compressed::transferTo));
                } catch (NoSuchFileException erased) {
                    // Its email has been erased since it was looked up.
                }
            }
        }
        if (!blobIds.isEmpty()) {
            database.run(transaction -> {
                EmailRevisions.lock(transaction, accountId);
                // A repair may have given some their bytes meanwhile.
                Map<Long, Long> due = new HashMap<>();
                blobIds.forEach((copy, blobId) -> oldCopies.unmovedKey(copy).ifPresent(key -> due.put(key, blobId)));
                RawMailStore.addLarge(transaction, due);
            });
        }
        // A running backup may have the old rows. A later compaction then deletes the old copies.
        if (BackupLock.take(settings).orElse(null) instanceof Closeable noBackup) {
            try (noBackup) {
                oldCopies.deleteStrayAmong(next);
            }
        }
        left = all.size() == next.size() ? List.of() : all.subList(next.size(), all.size());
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
}
