package org.mailfathom.mail.mailbox;

import com.google.auto.service.AutoService;
import java.util.List;
import org.mailfathom.platform.blobs.BlobColumns;

/** Declares where mail's rows name blobs. */
@AutoService(BlobColumns.class)
public final class MailBlobColumns implements BlobColumns {
    @Override
    public List<Column> columns() {
        return List.of(
                new Column("email", "content_blob"),
                new Column("large_email", "blob_id"),
                new Column("attachment_text", "blob_id"));
    }
}
