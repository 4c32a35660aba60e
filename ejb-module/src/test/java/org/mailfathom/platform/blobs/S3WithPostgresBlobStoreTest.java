package org.mailfathom.platform.blobs;

import org.junit.jupiter.api.Tag;

@Tag("slow")
class S3WithPostgresBlobStoreTest extends S3BlobStoreTest {
    @Override
    boolean onPostgres() {
        return true;
    }
}
