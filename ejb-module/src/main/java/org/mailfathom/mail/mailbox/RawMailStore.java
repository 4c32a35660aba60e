package org.mailfathom.mail.mailbox;

import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import com.google.common.io.ByteSource;
import jakarta.annotation.Priority;
import jakarta.inject.Inject;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.config.MailPaths;
import org.mailfathom.mail.mime.Attachment;
import org.mailfathom.mail.mime.MailParser;
import org.mailfathom.platform.background.Service;
import org.mailfathom.platform.blobs.BlobBatch;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.core.LockFile;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.HomeEncryption;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.encryption.Encryption;
import org.mailfathom.platform.encryption.ScratchFile;

/** Stores and reads each mail's bytes as the server sent them. A small mail's are in its {@link StoredContent}. */
@Component
@Priority(Service.STORAGE)
public final class RawMailStore implements Service {
    private final MailPaths paths;
    private final Encryption encryption;
    private final Database database;
    private final BlobStore blobs;
    private final EmailContentStore contents;
    private final Schema10LargeMail unmoved;

    @Inject
    public RawMailStore(Settings settings, Database database, BlobStore blobs) {
        this.paths = new MailPaths(settings.home());
        this.encryption = HomeEncryption.of(settings);
        this.database = database;
        this.blobs = blobs;
        this.contents = new EmailContentStore(blobs);
        this.unmoved = new Schema10LargeMail(paths, database);
    }

    /** Removes what a killed process left half-written. */
    @Override
    public void start() throws IOException {
        DirectoryDeleter.delete(scratch());
    }

    /** A new empty file on the same disk as the mail. The caller closes it. */
    public ScratchFile scratchFile() throws IOException {
        return new ScratchFile(Files.createTempFile(Files.createDirectories(scratch()), "mail", ".part"), encryption);
    }

    EmailContentStore contents() {
        return contents;
    }

    BlobBatch begin() {
        return blobs.begin();
    }

    /** The bytes for a mail's content, or null for a large mail. */
    static byte @Nullable [] inline(ByteSource bytes) throws IOException {
        return bytes.size() <= StoredContent.MAX_INLINE_BYTES ? bytes.read() : null;
    }

    /** Returns the id of the blob for a large mail's row. */
    static long storeLarge(BlobBatch batch, ByteSource bytes) throws IOException {
        return batch.store(out -> {
            try (var compressing = new ZstdOutputStream(out)) {
                bytes.copyTo(compressing);
            }
        });
    }

    /** Records the blobs of large mails, by the keys of their emails. */
    static void addLarge(Transaction transaction, Map<Long, Long> blobIds) {
        transaction.batch(
                "insert into large_email (email_id, blob_id) select id, ? from email where id = ?",
                blobIds.entrySet(),
                email -> Transaction.values(email.getValue(), email.getKey()));
    }

    public InputStream open(Email email) throws IOException {
        List<RawMail> stored = load(List.of(email.key()));
        if (stored.isEmpty()) {
            throw new NoSuchFileException(email.id().value());
        }
        return stored.getFirst().bytes().openStream();
    }

    /** The stored mails among these keys, in key order. */
    public List<RawMail> load(Collection<Long> keys) {
        return database
                .call(transaction -> {
                    Map<Long, Supplier<StoredContent>> stored = contents.byKey(transaction, keys);
                    return transaction.listAmong(
                            "select id, public_id, account_id, sha256, size_bytes, received_at from email where id = any(?)",
                            row -> new RawMail(
                                    row.getLong(1),
                                    new EmailId(row.getString(2)),
                                    row.getString(3),
                                    row.getString(4),
                                    row.getLong(5),
                                    Instant.ofEpochMilli(row.getLong(6)),
                                    bytesOf(
                                            row.getLong(1),
                                            requireNonNull(stored.get(row.getLong(1))),
                                            unmoved.source(row.getString(3), row.getString(4)))),
                            stored.keySet());
                })
                .stream()
                .sorted(Comparator.comparingLong(RawMail::key))
                .toList();
    }

    /** Writes one attachment as it is decoded. */
    public void copyAttachment(Email email, int index, OutputStream out) throws IOException {
        try (InputStream raw = open(email)) {
            MailParser.copyAttachment(raw, index, out);
        }
    }

    /** The media type with a text's declared charset, without which its bytes would be misread. */
    public String fullTypeOf(Email email, int index, Attachment attachment) throws IOException {
        if (!attachment.mediaType().startsWith("text/")
                || attachment.mediaType().contains(";")) {
            return attachment.mediaType();
        }
        try (InputStream raw = open(email)) {
            return attachment.mediaType()
                    + MailParser.attachmentCharset(raw, index)
                            .map(charset -> "; charset=" + charset)
                            .orElse("");
        }
    }

    public void deleteFilesOf(String accountId) throws IOException {
        DirectoryDeleter.delete(paths.largeMail().resolve(accountId));
    }

    /** Deletes the spool files that a killed process left, and the old copies of large mail that has moved or is gone. */
    public void deleteStrayFiles() throws IOException {
        unmoved.deleteStray();
        for (String accountId : unmoved.accountDirectories()) {
            if ((Files.exists(paths.spool(accountId)) || Files.exists(paths.nextSpool(accountId)))
                    && LockFile.take(paths.spoolLock(accountId)).orElse(null) instanceof Closeable idle) {
                try (idle) {
                    paths.deleteSpools(accountId);
                }
            }
        }
    }

    private ByteSource bytesOf(long key, Supplier<StoredContent> content, ByteSource oldCopy) {
        return new ByteSource() {
            @Override
            public InputStream openStream() throws IOException {
                if (content.get().raw() instanceof byte[] inline) {
                    return new ByteArrayInputStream(inline);
                }
                InputStream compressed;
                try {
                    compressed = largeBlobOf(key).orElse(oldCopy).openStream();
                } catch (NoSuchFileException perhapsJustMoved) {
                    compressed =
                            largeBlobOf(key).orElseThrow(() -> perhapsJustMoved).openStream();
                }
                return new BufferedInputStream(new ZstdInputStream(compressed), 1 << 16);
            }
        };
    }

    private Optional<ByteSource> largeBlobOf(long key) {
        return database.call(transaction -> transaction.first(
                        "select blob_id from large_email where email_id = ?", row -> row.getLong(1), key))
                .map(blobs::source);
    }

    /** No account's id starts with a dot. */
    private Path scratch() {
        return paths.largeMail().resolve(".scratch");
    }
}
