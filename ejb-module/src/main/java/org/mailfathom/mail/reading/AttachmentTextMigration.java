package org.mailfathom.mail.reading;

import com.google.auto.service.AutoService;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.mailfathom.platform.blobs.BlobBatch;
import org.mailfathom.platform.blobs.BlobMigration;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/** Moves the texts of attachments that schema version 10 stored in their rows. */
@AutoService(BlobMigration.class)
public final class AttachmentTextMigration implements BlobMigration {
    private static final int BATCH_SIZE = 100;

    @SuppressWarnings("ArrayRecordComponent")
    private record Text(long emailKey, int index, byte[] compressed) {}

    /** Nothing before this key is left, so each step reads on from here. */
    private long from;

    @Override
    public boolean moveSome(Settings settings, Database database, BlobBatch batch) throws IOException {
        List<Text> texts = database.call(transaction -> transaction.list(
                "select email_id, attachment, compressed from attachment_text where email_id >= ? and compressed is not null"
                        + " order by email_id, attachment limit ?",
                row -> new Text(row.getLong(1), row.getInt(2), row.getBytes(3)),
                from,
                BATCH_SIZE));
        if (texts.isEmpty()) {
            from = Long.MAX_VALUE;
            return false;
        }
        Iterator<Long> blobIds =
                batch.store(Lists.transform(texts, Text::compressed)).iterator();
        database.run(transaction -> transaction.batch(
                "update attachment_text set blob_id = ?, compressed = null where email_id = ? and attachment = ? and compressed = ?",
                texts,
                text -> Transaction.values(blobIds.next(), text.emailKey(), text.index(), text.compressed())));
        from = texts.getLast().emailKey();
        return true;
    }
}
