package org.mailfathom.mail.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdIOException;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.util.concurrent.Striped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.MailCompression;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.mail.mime.Attachment;
import org.mailfathom.mail.mime.MailParser;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.platform.blobs.BlobBatch;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.documents.ExtractionStatus;
import org.mailfathom.platform.documents.FileTextExtractor;
import org.mailfathom.platform.encryption.DecryptionException;

/**
 * Extracts and stores the text of attachments. Each is read once: in the background, or by the first call that needs
 * it.
 */
@Component
public final class AttachmentTextStore {
    private static final long MAX_FILE_BYTES = 50L << 20;

    /** A smaller one is an icon or a spacer. */
    private static final int MIN_INLINE_IMAGE_BYTES = 2_048;

    private static final Pattern NEVER_TEXT = Pattern.compile(
            "(audio|video|font)/.*|application/(zip|gzip|x-gzip|x-tar|x-7z.*|x-rar.*|(x-)?pkcs7.*|pgp.*)");

    @Inject
    Database database;

    @Inject
    RawMailStore rawStore;

    @Inject
    BlobStore blobs;

    @Inject
    FileTextExtractor documents;

    private final Striped<Lock> emailLocks = Striped.lazyWeakLock(1_024);

    /** The files of an email whose text is read in the background, by index. */
    public static SortedMap<Integer, Attachment> filesToRead(ParsedMail mail) {
        SortedMap<Integer, Attachment> files = mail.files();
        files.tailMap(ParsedMail.FIRST_INLINE_IMAGE)
                .values()
                .removeIf(image -> image.sizeBytes() < MIN_INLINE_IMAGE_BYTES);
        return files;
    }

    /** Whether one of those is missing among these stored texts. */
    public static boolean hasUnread(ParsedMail mail, SortedMap<Integer, ExtractedText> stored) {
        return !stored.keySet().containsAll(filesToRead(mail).keySet());
    }

    /** The stored texts of one email, by attachment index. Texts beyond {@code characters} in all are left empty. */
    public SortedMap<Integer, ExtractedText> stored(Transaction transaction, long emailKey, int characters) {
        SortedMap<Integer, ExtractedText> texts = new TreeMap<>();
        var left = new AtomicInteger(characters);
        transaction.forEach(
                "select attachment, legibility, compressed, blob_id from attachment_text where email_id = ? order by attachment",
                row -> {
                    String text = left.get() > 0 ? Texts.abbreviated(textOf(row), left.get()) : "";
                    left.addAndGet(-text.length());
                    texts.put(row.getInt(1), new ExtractedText(ExtractionStatus.valueOf(row.getString(2)), text));
                },
                emailKey);
        return texts;
    }

    /** As much of an email's files as the index holds. */
    public SortedMap<Integer, ExtractedText> indexed(long emailKey, ParsedMail mail) {
        return filesToRead(mail).isEmpty()
                ? ImmutableSortedMap.of()
                : database.call(transaction -> stored(transaction, emailKey, ExtractedText.MAX_LENGTH));
    }

    public ExtractedText of(Email email, int index, Attachment attachment) {
        Lock lock = emailLocks.get(email.key());
        lock.lock();
        try {
            return storedOrRead(email, index, attachment);
        } finally {
            lock.unlock();
        }
    }

    private ExtractedText storedOrRead(Email email, int index, Attachment attachment) {
        Optional<ExtractedText> known = database.call(transaction -> transaction.first(
                "select legibility, compressed, blob_id from attachment_text where email_id = ? and attachment = ?",
                row -> new ExtractedText(ExtractionStatus.valueOf(row.getString(1)), textOf(row)),
                email.key(),
                index));
        if (known.isPresent()) {
            return known.get();
        }
        try {
            ExtractedText read = read(email, index, attachment);
            replace(email, index, read);
            return read;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Stores a text in place of any that the file has. */
    public void replace(Email email, int index, ExtractedText read) {
        try (BlobBatch batch = blobs.begin()) {
            Long blobId = read.text().isEmpty()
                    ? null
                    : batch.store(List.of(MailCompression.compress(read.text().getBytes(UTF_8))))
                            .getFirst();
            save(email, index, read.legibility(), blobId);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void save(Email email, int index, ExtractionStatus status, @Nullable Long blobId) {
        database.run(transaction -> {
            // Another node may have read it meanwhile, and the email may have been purged.
            if (!transaction
                    .numbers("select id from email where id = ? for update", email.key())
                    .isEmpty()) {
                transaction.update(
                        "delete from attachment_text where email_id = ? and attachment = ?", email.key(), index);
                transaction.update(
                        "insert into attachment_text (email_id, attachment, legibility, blob_id) values (?, ?, ?, ?)",
                        email.key(),
                        index,
                        status.name(),
                        blobId);
            }
        });
    }

    private ExtractedText read(Email email, int index, Attachment attachment) throws IOException {
        String type = attachment.mediaType();
        if (!FileTextExtractor.isNamedAsADocument(attachment.fileName())
                && (type.startsWith("image/") || NEVER_TEXT.matcher(type).matches())) {
            return ExtractedText.none(
                    type.startsWith("image/") ? ExtractionStatus.SCANNED : ExtractionStatus.UNSUPPORTED);
        }
        if (attachment.sizeBytes() == 0 || attachment.sizeBytes() > MAX_FILE_BYTES) {
            return ExtractedText.none(
                    attachment.sizeBytes() == 0 ? ExtractionStatus.EMPTY : ExtractionStatus.OVERSIZED);
        }

        try {
            if (!FileTextExtractor.isNamedAsADocument(attachment.fileName())) {
                try (InputStream raw = rawStore.open(email)) {
                    if (MailParser.attachmentText(raw, index).orElse(null) instanceof String text) {
                        return ExtractedText.of(text);
                    }
                }
            }
            return documents.read(
                    out -> rawStore.copyAttachment(email, index, out), attachment.fileName(), email.key());
        } catch (NoSuchFileException
                | ZstdIOException
                | DecryptionException
                | IndexOutOfBoundsException storedCopyLost) {
            return ExtractedText.none(ExtractionStatus.DAMAGED);
        }
    }

    /** The row holds the text itself until {@link AttachmentTextMigration} has moved it. */
    private String textOf(ResultSet row) throws SQLException {
        byte[] compressed = row.getObject("blob_id", Long.class) instanceof Long blobId
                ? blobs.read(blobId).orElse(null)
                : row.getBytes("compressed");
        return compressed == null ? "" : new String(MailCompression.decompress(compressed), UTF_8);
    }
}
