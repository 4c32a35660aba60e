package org.mailfathom.mailbox;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.mailfathom.kernel.EmailId;
import org.mailfathom.kernel.Json;
import org.mailfathom.kernel.ThreadId;

/** One mail of an account, by its bytes. {@link EmailStore} writes these in batches; this is how they are read. */
@Entity
@Table(name = "email")
public class Email {
    @Id
    private long id;

    @Column(name = "account_id")
    private String accountId;

    @Column(name = "public_id")
    private String publicId;

    private String sha256;

    @Column(name = "size_bytes")
    private long sizeBytes;

    @Column(name = "thread_key")
    private long threadKey;

    @Column(name = "thread_id")
    private String threadId;

    @Column(name = "received_at")
    private long receivedAt;

    @Column(name = "was_hidden")
    private boolean wasHidden;

    @Column(name = "content_revision")
    private long contentRevision;

    private byte[] outline;

    protected Email() {}

    /** The number by which rows and the index refer to it. It counts mail, so no caller sees it. */
    public long key() {
        return id;
    }

    public EmailId id() {
        return new EmailId(publicId);
    }

    public String accountId() {
        return accountId;
    }

    public long sizeBytes() {
        return sizeBytes;
    }

    public long contentRevision() {
        return contentRevision;
    }

    public long threadKey() {
        return threadKey;
    }

    public Instant receivedAt() {
        return Instant.ofEpochMilli(receivedAt);
    }

    public boolean hasAttachments() {
        return outline().attachmentCount() > 0;
    }

    ThreadId threadId() {
        return new ThreadId(threadId);
    }

    boolean wasHidden() {
        return wasHidden;
    }

    String sha256() {
        return sha256;
    }

    Outline outline() {
        return Json.load(outline, Outline.class);
    }
}
