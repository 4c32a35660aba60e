package org.mailfathom.platform.blobs;

import com.google.common.io.ByteSource;
import java.io.IOException;
import java.io.OutputStream;
import org.mailfathom.platform.encryption.Encryption;

/** Encrypts each large blob before its backend sees it. One blob cannot be passed off as another. */
record EncryptedLargeBlobs(LargeBlobs stored, Encryption encryption) implements LargeBlobs {
    @Override
    public OutputStream create(long id) throws IOException {
        return encryption.encrypt(stored.create(id), contextOf(id));
    }

    @Override
    public ByteSource source(long id) {
        return encryption.decrypt(stored.source(id), contextOf(id));
    }

    @Override
    public long[] ids() throws IOException {
        return stored.ids();
    }

    @Override
    public void delete(long id) throws IOException {
        stored.delete(id);
    }

    private static String contextOf(long id) {
        return "blob " + Long.toHexString(id);
    }
}
