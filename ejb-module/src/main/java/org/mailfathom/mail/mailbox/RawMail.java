package org.mailfathom.mail.mailbox;

import com.github.luben.zstd.ZstdException;
import com.github.luben.zstd.ZstdIOException;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.io.ByteSource;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import org.mailfathom.mail.EmailId;
import org.mailfathom.platform.encryption.DecryptionException;

/** A stored mail's original bytes, which are read only on demand. */
public record RawMail(
        long key, EmailId id, String accountId, String sha256, long sizeBytes, Instant receivedAt, ByteSource bytes) {
    public enum Condition {
        WHOLE,
        /** Only the headers were stored, since the mail is too large. */
        HEADERS_ONLY,
        DAMAGED,
        MISSING;

        public boolean isAsStored() {
            return this == WHOLE || this == HEADERS_ONLY;
        }
    }

    /** Reads all bytes, and compares them with the stored digest. */
    public Condition examine() throws IOException {
        try (var in = new HashingInputStream(Hashing.sha256(), bytes.openStream())) {
            long length = in.transferTo(OutputStream.nullOutputStream());
            return !in.hash().toString().equals(sha256)
                    ? Condition.DAMAGED
                    : length == sizeBytes ? Condition.WHOLE : Condition.HEADERS_ONLY;
        } catch (NoSuchFileException gone) {
            return Condition.MISSING;
        } catch (ZstdIOException | ZstdException | DecryptionException garbled) {
            return Condition.DAMAGED;
        }
    }
}
