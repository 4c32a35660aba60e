package org.mailfathom.mail.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdIOException;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.util.concurrent.Striped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.AttachmentId;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.MailCompression;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.mail.mime.Attachment;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.platform.blobs.BlobBatch;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.config.OcrSettings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.documents.ExtractionStatus;
import org.mailfathom.platform.documents.FileTextExtractor;
import org.mailfathom.platform.documents.InnerFile;
import org.mailfathom.platform.documents.ReadableFile;
import org.mailfathom.platform.documents.TextRecognizer;
import org.mailfathom.platform.encryption.DecryptionException;

/**
 * Extracts and stores the text of attachments. Each is read once: in the background, or by the first call that needs
 * it.
 */
@Component
public final class AttachmentTextStore {
    /** Raise it when more can be read from files, and the index's format with it: each stored text is then read again. */
    private static final int EXTRACTOR_VERSION = 1;

    /** A smaller one is an icon or a spacer. */
    private static final int MIN_INLINE_IMAGE_BYTES = 2_048;

    private record InnerFiles(List<InnerFile> files) {}

    private interface Reading {
        ExtractedText of(ReadableFile file) throws IOException;
    }

    @Inject
    Settings settings;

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

    /** Whether one of those is missing or outdated among these stored texts. */
    public static boolean hasUnread(ParsedMail mail, SortedMap<Integer, ExtractedText> stored) {
        return filesToRead(mail).keySet().stream()
                .anyMatch(index -> !(stored.get(index) instanceof ExtractedText text)
                        || text.legibility() == ExtractionStatus.OUTDATED);
    }

    /** The stored texts of one email, by attachment index. Texts beyond {@code characters} in all are left empty. */
    public SortedMap<Integer, ExtractedText> stored(Transaction transaction, long emailKey, int characters) {
        SortedMap<Integer, ExtractedText> texts = new TreeMap<>();
        var left = new AtomicInteger(characters);
        transaction.forEach(
                "select attachment, legibility, extractor, compressed, blob_id from attachment_text where email_id = ? order by attachment",
                row -> {
                    String text = left.get() > 0 ? Texts.abbreviated(textOf(row), left.get()) : "";
                    left.addAndGet(-text.length());
                    ExtractionStatus status = row.getInt(3) < EXTRACTOR_VERSION
                            ? ExtractionStatus.OUTDATED
                            : ExtractionStatus.valueOf(row.getString(2));
                    texts.put(row.getInt(1), new ExtractedText(status, text));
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

    /** The text as a reader is shown it, with the attachmentIds of any files within. */
    public ExtractedText of(Email email, int index, Attachment attachment) {
        return withInnerFiles(email, index, attachment).withNotes(new AttachmentId(email.id(), index).value());
    }

    /** The text as it is stored. */
    ExtractedText withInnerFiles(Email email, int index, Attachment attachment) {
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
                "select legibility, inner_files, compressed, blob_id from attachment_text where email_id = ? and attachment = ? and extractor >= ?",
                this::wholeOf,
                email.key(),
                index,
                EXTRACTOR_VERSION));
        if (known.isPresent()) {
            return known.get();
        }
        ExtractedText read = read(email, index, attachment, file -> documents.read(file, email.key()));
        store(email, index, read, null);
        return read;
    }

    /** Reads a file anew, with OCR for it or for the files within it. It holds no lock, and stores nothing if the recognizer throws. */
    public void readAgain(Email email, int index, Attachment attachment, TextRecognizer recognizer) {
        ExtractedText known = withInnerFiles(email, index, attachment);
        // A scan that awaits OCR need not be parsed again, so the parser's process does not run beside that of OCR.
        Reading reading = known.files().isEmpty() && known.legibility().awaitsOcr()
                ? file -> recognizer.recognize(file.content(), file.fileName(), known)
                : file -> documents.read(file, recognizer);
        storeRecognized(email, index, read(email, index, attachment, reading));
    }

    /**
     * The files that OCR has read without a language that it now has, or has cut off at a lower limit of pages.
     *
     * @return their indexes by the key of their email, for the next few emails below that key
     */
    public ListMultimap<Long, Integer> recognizedUnderOlderSettings(long belowKey, int limit) {
        OcrSettings ocr = settings.ocr();
        List<Object> values =
                new ArrayList<>(List.of(belowKey, ExtractionStatus.RECOGNIZED_CUT.name(), ocr.maxPages()));
        values.addAll(ocr.languages());
        values.add(limit);
        ListMultimap<Long, Integer> files = LinkedListMultimap.create();
        database.run(transaction -> transaction.forEach(
                "select email_id, attachment from attachment_text where email_id < ? and ((legibility = ? and ocr_max_pages < ?)"
                        + " or position(' ' || cast(? as varchar) || ' ' in ocr_languages) = 0"
                                .repeat(ocr.languages().size())
                        + ") order by email_id desc fetch first ? rows with ties",
                row -> files.put(row.getLong(1), row.getInt(2)),
                values.toArray()));
        return files;
    }

    private ExtractedText read(Email email, int index, Attachment attachment, Reading reading) {
        try {
            return reading.of(sourceOf(email, index, attachment));
        } catch (NoSuchFileException
                | ZstdIOException
                | DecryptionException
                | IndexOutOfBoundsException storedCopyLost) {
            return ExtractedText.none(ExtractionStatus.DAMAGED);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ReadableFile sourceOf(Email email, int index, Attachment attachment) throws IOException {
        return new ReadableFile(
                attachment.fileName(),
                rawStore.fullTypeOf(email, index, attachment),
                attachment.sizeBytes(),
                out -> rawStore.copyAttachment(email, index, out));
    }

    /** Stores what OCR has read, in place of any text that the file has. */
    void storeRecognized(Email email, int index, ExtractedText read) {
        store(email, index, read, settings.ocr());
    }

    private void store(Email email, int index, ExtractedText read, @Nullable OcrSettings ocr) {
        try (BlobBatch batch = blobs.begin()) {
            Long blobId = read.text().isEmpty()
                    ? null
                    : batch.store(List.of(MailCompression.compress(read.text().getBytes(UTF_8))))
                            .getFirst();
            byte[] innerFiles =
                    read.files().isEmpty() ? null : MailCompression.compress(Json.store(new InnerFiles(read.files())));
            save(email, index, read.legibility(), blobId, innerFiles, ocr);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void save(
            Email email,
            int index,
            ExtractionStatus status,
            @Nullable Long blobId,
            byte @Nullable [] innerFiles,
            @Nullable OcrSettings ocr) {
        database.run(transaction -> {
            // Another node may have read it meanwhile, and the email may have been purged.
            if (!transaction
                    .numbers("select id from email where id = ? for update", email.key())
                    .isEmpty()) {
                transaction.update(
                        "delete from attachment_text where email_id = ? and attachment = ?", email.key(), index);
                transaction.update(
                        "insert into attachment_text (email_id, attachment, legibility, extractor, blob_id, inner_files, ocr_languages, ocr_max_pages) values (?, ?, ?, ?, ?, ?, ?, ?)",
                        email.key(),
                        index,
                        status.name(),
                        EXTRACTOR_VERSION,
                        blobId,
                        innerFiles,
                        ocr == null ? null : " " + String.join(" ", ocr.languages()) + " ",
                        ocr == null ? null : ocr.maxPages());
            }
        });
    }

    private ExtractedText wholeOf(ResultSet row) throws SQLException {
        String text = textOf(row);
        // With its blob lost, the text is empty, and no inner file has a place in it.
        List<InnerFile> files = !text.isEmpty() && row.getBytes("inner_files") instanceof byte[] stored
                ? Json.load(MailCompression.decompress(stored), InnerFiles.class)
                        .files()
                : List.of();
        return new ExtractedText(ExtractionStatus.valueOf(row.getString("legibility")), text, files);
    }

    /** The row holds the text itself until {@link AttachmentTextMigration} has moved it. */
    private String textOf(ResultSet row) throws SQLException {
        byte[] compressed = row.getObject("blob_id", Long.class) instanceof Long blobId
                ? blobs.read(blobId).orElse(null)
                : row.getBytes("compressed");
        return compressed == null ? "" : new String(MailCompression.decompress(compressed), UTF_8);
    }
}
