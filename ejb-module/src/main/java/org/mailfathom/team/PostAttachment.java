package org.mailfathom.team;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mailfathom.platform.blobs.AttachedFile;

/** A file of a post or comment, as a reader is told of it. Its id is that of its post or comment, a dash and a digest of the file. */
public record PostAttachment(String attachmentId, String fileName, String mediaType, long sizeBytes) {
    private static final int DIGEST_LENGTH = 12;
    private static final Pattern ID = Pattern.compile("(" + PostRef.ID_PATTERN + ")-[0-9a-f]{" + DIGEST_LENGTH + "}");

    static PostAttachment of(String holderId, AttachedFile file) {
        return new PostAttachment(
                holderId + "-" + digestOf(file),
                file.fileName(),
                file.mediaType(),
                file.content().sizeBytes());
    }

    /** The id of its post or comment. It is empty for an attachment id of another shape. */
    static Optional<String> holderOf(String attachmentId) {
        return Optional.of(ID.matcher(attachmentId)).filter(Matcher::matches).map(id -> id.group(1));
    }

    static String digestOf(AttachedFile file) {
        return Hashing.sha256()
                .hashString(file.content().sha256() + file.fileName(), UTF_8)
                .toString()
                .substring(0, DIGEST_LENGTH);
    }
}
