package org.mailfathom.mailbox;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A placement whose mail is not stored yet. */
public record Wanted(
        long folderId,
        long uidValidity,
        long uid,
        Instant receivedAt,
        long sizeBytes,
        @Nullable Long fingerprint,
        int attempts) {

    static final String KEY = " where folder_id = ? and uid_validity = ? and uid = ?";
}
