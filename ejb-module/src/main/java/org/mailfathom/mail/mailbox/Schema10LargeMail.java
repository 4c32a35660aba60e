package org.mailfathom.mail.mailbox;

import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.HashCode;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.config.MailPaths;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/** Large mail as schema version 10 stored it, under zstd: as files, or in {@link LargeMailContentStore} on PostgreSQL. */
record Schema10LargeMail(MailPaths paths, Database database) {

    /** One mail's bytes, wherever they are. */
    record Copy(String accountId, String sha256) {}

    /** A backup of PostgreSQL brings its pieces into H2, so either database may have both. */
    ByteSource source(String accountId, String sha256) {
        return new ByteSource() {
            @Override
            public InputStream openStream() throws IOException {
                return new LargeMailContentStore(database)
                        .find(accountId, sha256)
                        .orElse(MoreFiles.asByteSource(file(accountId, sha256)))
                        .openStream();
            }
        };
    }

    /** Those of one account stand together. */
    List<Copy> all() {
        List<Copy> copies = new ArrayList<>(new LargeMailContentStore(database).all());
        for (String accountId : accountDirectories()) {
            for (Path file : MoreFiles.fileTraverser()
                    .depthFirstPreOrder(paths.largeMail().resolve(accountId))) {
                if (String.valueOf(file.getFileName()).matches("[0-9a-f]{64}\\.zst")) {
                    copies.add(new Copy(accountId, MoreFiles.getNameWithoutExtension(file)));
                }
            }
        }
        return copies.stream()
                .distinct()
                .sorted(Comparator.comparing(Copy::accountId))
                .toList();
    }

    /** Deletes what has moved, and what no email has. The caller holds the backup lock. */
    void deleteStray() throws IOException {
        deleteStrayAmong(all());
    }

    void deleteStrayAmong(List<Copy> copies) throws IOException {
        List<Copy> stray =
                copies.stream().filter(copy -> unmovedKey(copy).isEmpty()).toList();
        // Else a power cut could bring back rows whose only copy is gone.
        database.run(Transaction::flushToDisk);
        for (Copy copy : stray) {
            Files.deleteIfExists(file(copy.accountId(), copy.sha256()));
            new LargeMailContentStore(database).delete(copy.accountId(), copy.sha256());
        }
    }

    List<String> accountDirectories() {
        return List.of(requireNonNullElse(
                paths.largeMail().toFile().list((directory, name) -> !name.startsWith(".")), new String[0]));
    }

    /** The key of the email that has no other bytes than this copy, if there is one. */
    Optional<Long> unmovedKey(Copy copy) {
        return database.call(transaction -> transaction.first(
                "select id from email where public_id = ? and not exists (select 1 from large_email l where l.email_id = email.id)",
                row -> row.getLong(1),
                EmailId.of(copy.accountId(), HashCode.fromString(copy.sha256())).value()));
    }

    private Path file(String accountId, String sha256) {
        return paths.largeMail()
                .resolve(accountId)
                .resolve(sha256.substring(0, 2))
                .resolve(sha256 + ".zst");
    }
}
