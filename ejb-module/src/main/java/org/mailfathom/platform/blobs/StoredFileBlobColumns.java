package org.mailfathom.platform.blobs;

import com.google.auto.service.AutoService;
import java.util.List;

/** Declares where the rows of the {@link FileStore} name blobs. */
@AutoService(BlobColumns.class)
public final class StoredFileBlobColumns implements BlobColumns {
    @Override
    public List<Column> columns() {
        return List.of(new Column("stored_file", "blob_id"));
    }
}
