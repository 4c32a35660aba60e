package org.mailfathom.mail.mailbox;

import com.google.common.collect.Lists;
import com.google.common.io.ByteSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.mailfathom.platform.database.Database;

/**
 * Holds large mail as rows of 1 MiB, as schema version 10 did on PostgreSQL, until it has moved into the blob store. It streams the pieces by
 * SQL, so that only one is in memory at a time.
 */
public record LargeMailContentStore(Database database) {
    private static final int PIECE_BYTES = 1 << 20;

    /** The file holds the mail under zstd. */
    public void store(String accountId, String sha256, Path compressed) throws IOException {
        try (InputStream in = Files.newInputStream(compressed)) {
            database.run(transaction -> {
                delete(accountId, sha256);
                int piece = 0;
                for (byte[] bytes = next(in); bytes.length > 0; bytes = next(in)) {
                    transaction.update(
                            "insert into large_mail_piece (account_id, sha256, piece, stored_at, bytes) values (?, ?, ?, ?, ?)",
                            accountId,
                            sha256,
                            piece++,
                            Instant.now().toEpochMilli(),
                            bytes);
                }
            });
        }
    }

    Optional<ByteSource> find(String accountId, String sha256) {
        String ofIt = " from large_mail_piece where account_id = ? and sha256 = ?";
        List<Long> pieces = database.call(
                transaction -> transaction.numbers("select piece" + ofIt + " order by piece", accountId, sha256));
        return pieces.isEmpty()
                ? Optional.empty()
                : Optional.of(ByteSource.concat(Lists.transform(pieces, piece -> new ByteSource() {
                    @Override
                    public InputStream openStream() throws IOException {
                        return new ByteArrayInputStream(database.call(transaction -> transaction.first(
                                        "select bytes" + ofIt + " and piece = ?",
                                        row -> row.getBytes(1),
                                        accountId,
                                        sha256,
                                        piece))
                                .orElseThrow(() -> new NoSuchFileException(sha256)));
                    }
                })));
    }

    void delete(String accountId, String sha256) {
        database.run(transaction -> transaction.update(
                "delete from large_mail_piece where account_id = ? and sha256 = ?", accountId, sha256));
    }

    List<Schema10LargeMail.Copy> all() {
        return database.call(transaction -> transaction.list(
                "select account_id, sha256 from large_mail_piece where piece = 0",
                row -> new Schema10LargeMail.Copy(row.getString(1), row.getString(2))));
    }

    private static byte[] next(InputStream in) {
        try {
            return in.readNBytes(PIECE_BYTES);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
