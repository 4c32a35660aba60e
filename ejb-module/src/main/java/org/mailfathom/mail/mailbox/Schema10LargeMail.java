package org.mailfathom.mail.mailbox;

import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.HashCode;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.config.MailPaths;
import org.mailfathom.platform.database.Database;

/** Large mail as schema version 10 stored it, under zstd: as files, or in {@link LargeMailContentStore} on PostgreSQL. */
record Schema10LargeMail(MailPaths paths, Database database) {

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

    void delete(String accountId, String sha256) throws IOException {
        Files.deleteIfExists(file(accountId, sha256));
        new LargeMailContentStore(database).delete(accountId, sha256);
    }

    /** Deletes what has moved, and what no email has. The caller holds the backup lock. */
    void deleteStray() throws IOException {
        new LargeMailContentStore(database).deleteUnless(this::isUnmoved);
        for (String accountId : accountDirectories()) {
            for (Path file : MoreFiles.fileTraverser()
                    .depthFirstPreOrder(paths.largeMail().resolve(accountId))) {
                if (file.toString().endsWith(".zst")
                        && Files.isRegularFile(file)
                        && !isUnmoved(accountId, MoreFiles.getNameWithoutExtension(file))) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    List<String> accountDirectories() {
        return List.of(requireNonNullElse(
                paths.largeMail().toFile().list((directory, name) -> !name.startsWith(".")), new String[0]));
    }

    private boolean isUnmoved(String accountId, String sha256) {
        return sha256.matches("[0-9a-f]{64}")
                && !database.call(transaction -> transaction.numbers(
                                "select id from email where public_id = ? and not exists (select 1 from large_email l where l.email_id = email.id)",
                                EmailId.of(accountId, HashCode.fromString(sha256))
                                        .value()))
                        .isEmpty();
    }

    private Path file(String accountId, String sha256) {
        return paths.largeMail()
                .resolve(accountId)
                .resolve(sha256.substring(0, 2))
                .resolve(sha256 + ".zst");
    }
}
