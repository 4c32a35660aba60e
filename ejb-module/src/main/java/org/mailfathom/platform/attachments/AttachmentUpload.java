package org.mailfathom.platform.attachments;

import static java.util.Objects.requireNonNull;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.Requester;
import org.mailfathom.platform.blobs.StoredFile;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;

/** A file that a credential has announced for attaching. Until its bytes arrive, its size and digest are the announced ones. */
@Entity
@Table(name = "upload")
public class AttachmentUpload {
    @Id
    private String id;

    @Column(name = "requester")
    private String requesterKey;

    private String credential;

    @Column(name = "oauth_subject")
    private @Nullable String subject;

    @Column(name = "member_name")
    private String memberName;

    @Column(name = "file_name")
    private String fileName;

    @Column(name = "media_type")
    private String mediaType;

    @Column(name = "size_bytes")
    private @Nullable Long sizeBytes;

    private @Nullable String sha256;

    @Column(name = "file_id")
    private @Nullable String fileId;

    @Column(name = "expires_at")
    private Instant expiresAt;

    protected AttachmentUpload() {}

    AttachmentUpload(
            Requester requester,
            String fileName,
            String mediaType,
            @Nullable Integer sizeBytes,
            @Nullable String sha256,
            Instant expiresAt) {
        this.id = UploadId.random().value();
        this.requesterKey = requester.key();
        this.credential = requester.credential();
        this.subject = requester.subject();
        this.memberName = requester.member();
        this.fileName = fileName;
        this.mediaType = mediaType;
        this.sizeBytes = sizeBytes == null ? null : Long.valueOf(sizeBytes);
        this.sha256 = sha256 == null ? null : Texts.caseless(sha256);
        this.expiresAt = expiresAt;
    }

    /** Refuses an upload that is missing or has expired. */
    static AttachmentUpload get(EntityManager entities, UploadId id, Instant now) {
        return Optional.ofNullable(entities.find(AttachmentUpload.class, id.value()))
                .filter(upload -> upload.expiresAt.isAfter(now))
                .orElseThrow(Attachments::notFound);
    }

    UploadId id() {
        return new UploadId(id);
    }

    Requester requester() {
        return new Requester(credential, subject, memberName);
    }

    String fileName() {
        return fileName;
    }

    String mediaType() {
        return mediaType;
    }

    Instant expiresAt() {
        return expiresAt;
    }

    Optional<StoredFile> content() {
        return Optional.ofNullable(fileId)
                .map(stored -> new StoredFile(stored, requireNonNull(sizeBytes), requireNonNull(sha256)));
    }

    /** Another credential's upload looks like none at all. */
    void requireCallers() {
        if (!requesterKey.equals(Caller.credential().requester().key())) {
            throw Attachments.notFound();
        }
    }

    /** Keeps the first file that matches the announcement, and says whether it is this one. The same bytes may arrive again. */
    boolean receive(StoredFile file) {
        if (fileId != null) {
            if (!file.sha256().equals(sha256)) {
                throw Refusal.of(Refusal.Code.CONFLICT, "This upload has other bytes already. Make a new one.");
            }
            return false;
        }
        if (file.sizeBytes() == 0) {
            throw Refusal.invalidArgument("The file is empty.");
        }
        if (sizeBytes != null && sizeBytes != file.sizeBytes()) {
            throw Refusal.invalidArgument(
                    "The file has " + file.sizeBytes() + " bytes, and sizeBytes announced " + sizeBytes + ".");
        }
        if (sha256 != null && !sha256.equals(file.sha256())) {
            throw Refusal.invalidArgument("The file is not the one whose sha256 was announced.");
        }
        fileId = file.id();
        sizeBytes = file.sizeBytes();
        sha256 = file.sha256();
        return true;
    }
}
