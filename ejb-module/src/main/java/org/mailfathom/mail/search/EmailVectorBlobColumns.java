package org.mailfathom.mail.search;

import com.google.auto.service.AutoService;
import java.util.List;
import org.mailfathom.platform.blobs.BlobColumns;

/** Declares where the vectors of emails are named. */
@AutoService(BlobColumns.class)
public final class EmailVectorBlobColumns implements BlobColumns {
    @Override
    public List<Column> columns() {
        return List.of(new Column("email_embedding", "blob_id"));
    }
}
