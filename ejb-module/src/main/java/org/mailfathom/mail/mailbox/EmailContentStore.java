package org.mailfathom.mail.mailbox;

import com.google.common.collect.Maps;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/** Loads the content of emails, from which the index, every list and every read start. */
@Component
public final class EmailContentStore {
    private final BlobStore blobs;

    @Inject
    public EmailContentStore(BlobStore blobs) {
        this.blobs = blobs;
    }

    /**
     * The content of the stored emails among these keys. Each is unpacked only when it is asked for, so that many large texts
     * are never in memory at once.
     */
    public Map<Long, Supplier<StoredContent>> byKey(Transaction transaction, Collection<Long> emailKeys) {
        Map<Long, Long> blobIds = new HashMap<>();
        List<Long> unmoved = new ArrayList<>();
        transaction.forEachAmong(
                "select id, content_blob from email where id = any(?)",
                row -> {
                    if (row.getObject(2, Long.class) instanceof Long blobId) {
                        blobIds.put(row.getLong(1), blobId);
                    } else {
                        unmoved.add(row.getLong(1));
                    }
                },
                emailKeys);
        Map<Long, byte[]> stored = blobs.readAll(blobIds.values());
        Map<Long, Supplier<StoredContent>> contents = new HashMap<>();
        blobIds.forEach((key, blobId) -> contents.put(key, () -> StoredContent.unpack(stored.get(blobId))));
        if (!unmoved.isEmpty()) {
            Schema10EmailRows.load(transaction, unmoved)
                    .forEach(rows -> contents.put(
                            rows.key(),
                            rows.contentBlob() instanceof Long movedMeanwhile
                                    ? () -> StoredContent.unpack(
                                            blobs.read(movedMeanwhile).orElse(null))
                                    : rows::content));
        }
        return contents;
    }

    /** The same for emails whose rows have just been read, which mostly name their blobs. */
    public Function<Email, StoredContent> ofEach(Database database, Collection<Email> emails) {
        List<Long> blobIds = new ArrayList<>();
        List<Long> unmoved = new ArrayList<>();
        for (Email email : emails) {
            if (email.contentBlob() instanceof Long blobId) {
                blobIds.add(blobId);
            } else {
                unmoved.add(email.key());
            }
        }
        Map<Long, byte[]> stored = blobs.readAll(blobIds);
        Map<Long, Supplier<StoredContent>> others =
                unmoved.isEmpty() ? Map.of() : database.call(transaction -> byKey(transaction, unmoved));
        return email -> email.contentBlob() instanceof Long blobId
                ? StoredContent.unpack(stored.get(blobId))
                : others.getOrDefault(email.key(), StoredContent::lost).get();
    }

    public StoredContent of(Transaction transaction, Email email) {
        return Optional.ofNullable(byKey(transaction, List.of(email.key())).get(email.key()))
                .orElseThrow(EmailId::notFound)
                .get();
    }

    public Map<Long, Supplier<ParsedMail>> parsed(Transaction transaction, Collection<Long> emailKeys) {
        return Maps.transformValues(
                byKey(transaction, emailKeys), content -> () -> content.get().parsed());
    }

    public ParsedMail parsed(Transaction transaction, Email email) {
        return of(transaction, email).parsed();
    }

    public EmailSummary summaryOf(Transaction transaction, VisibleEmail visible) {
        return EmailSummary.of(visible, of(transaction, visible.email()));
    }

    /** Gives emails other content, by their keys. The caller has locked their account. */
    static void replace(Transaction transaction, Map<Long, Long> blobIds) {
        transaction.batch(
                "update email set content_blob = ?, outline = null where id = ?",
                blobIds.entrySet(),
                email -> Transaction.values(email.getValue(), email.getKey()));
        Schema10EmailRows.delete(transaction, blobIds.keySet());
    }
}
