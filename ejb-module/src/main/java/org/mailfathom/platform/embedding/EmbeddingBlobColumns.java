package org.mailfathom.platform.embedding;

import com.google.auto.service.AutoService;
import java.util.List;
import org.mailfathom.platform.blobs.BlobColumns;

/** Declares where the vectors of the simple types of document are named. */
@AutoService(BlobColumns.class)
public final class EmbeddingBlobColumns implements BlobColumns {
    @Override
    public List<Column> columns() {
        return List.of(new Column("document_embedding", "blob_id"));
    }
}
