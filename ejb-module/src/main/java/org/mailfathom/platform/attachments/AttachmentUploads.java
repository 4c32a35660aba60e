package org.mailfathom.platform.attachments;

import static jakarta.persistence.LockModeType.PESSIMISTIC_WRITE;

import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.CredentialLookup;
import org.mailfathom.platform.access.Requester;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.access.SignedIn;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.blobs.StoredFile;
import org.mailfathom.platform.config.Permissions;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Database;

/**
 * Receives files to attach, from the credential that announced one or from its member at the console. No transaction is
 * open while the bytes arrive.
 */
@Stateless
public class AttachmentUploads {
    private static final Pattern CONTROL_CHARACTER = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");
    private static final Duration LIFETIME = Duration.ofDays(1);
    private static final int MAX_PER_CREDENTIAL = 200;

    public record Announced(UploadId attachmentId, String uploadUrl, String uploadPageUrl, Instant expiresAt) {}

    public record Received(UploadId attachmentId, long sizeBytes, String sha256) {}

    /** {@code receivedBytes} is absent until the file has arrived. */
    public record Description(
            UploadId id,
            String requester,
            String fileName,
            String mediaType,
            @Nullable Long receivedBytes) {}

    @PersistenceContext
    EntityManager entities;

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    FileStore files;

    @Inject
    Attachments attachments;

    @Inject
    CredentialLookup credentials;

    @Inject
    Clock clock;

    @Requires(Permissions.ANY_WITH_UPLOADS)
    public Announced announce(String fileName, String mediaType, @Nullable Integer sizeBytes, @Nullable String sha256) {
        String name = Attachments.usableName(fileName)
                .filter(unused -> !CONTROL_CHARACTER.matcher(fileName).find())
                .orElseThrow(() ->
                        Refusal.invalidArgument("fileName must be a name, with no line break or control character."));
        if (sha256 != null && !sha256.matches("\\p{XDigit}{64}")) {
            throw Refusal.invalidArgument("sha256 must be 64 hexadecimal digits.");
        }
        String type = Attachments.usableType(mediaType)
                .orElseThrow(() -> Refusal.invalidArgument(
                        "mediaType must be a type such as application/pdf, with no parameter but charset."));
        Requester requester = Caller.credential().requester();
        Instant now = clock.instant();
        entities.createQuery("delete from AttachmentUpload u where u.expiresAt < :now")
                .setParameter("now", now)
                .executeUpdate();
        long announced = entities.createQuery(
                        "select count(u) from AttachmentUpload u where u.requesterKey = :key", Long.class)
                .setParameter("key", requester.key())
                .getSingleResult();
        if (announced >= MAX_PER_CREDENTIAL) {
            throw Refusal.of(
                    Refusal.Code.LIMIT_EXCEEDED,
                    "A credential can make " + MAX_PER_CREDENTIAL
                            + " uploads a day. One can be attached any number of times.");
        }
        Instant expiresAt = now.plus(LIFETIME).truncatedTo(ChronoUnit.SECONDS);
        var upload = new AttachmentUpload(requester, name, type, sizeBytes, sha256, expiresAt);
        entities.persist(upload);
        URI base = settings.server().publicUrl();
        String id = upload.id().value();
        return new Announced(upload.id(), base + "/uploads/" + id, base + "/upload/" + id, expiresAt);
    }

    @Requires(Permissions.ANY_WITH_UPLOADS)
    @TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
    public Received receive(UploadId id, InputStream bytes) throws IOException {
        get(id).requireCallers();
        return store(id, bytes);
    }

    @SignedIn
    public Description describe(UploadId id) {
        AttachmentUpload upload = ofTheMember(id);
        Long received = upload.content().map(StoredFile::sizeBytes).orElse(null);
        return new Description(id, upload.requester().label(), upload.fileName(), upload.mediaType(), received);
    }

    @SignedIn
    @TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
    public Received receiveFromMember(UploadId id, InputStream bytes) throws IOException {
        return store(ofTheMember(id).id(), bytes);
    }

    private AttachmentUpload ofTheMember(UploadId id) {
        AttachmentUpload upload = get(id);
        return Optional.of(upload.requester())
                .filter(requester -> requester.member().equals(Caller.member().name()))
                .flatMap(credentials::behind)
                .filter(credential -> Permissions.expand(Permissions.ANY_WITH_UPLOADS).stream()
                        .anyMatch(credential.grant()::holds))
                .map(allowed -> upload)
                .orElseThrow(Attachments::notFound);
    }

    private AttachmentUpload get(UploadId id) {
        return database.call(transaction -> AttachmentUpload.get(entities, id, clock.instant()));
    }

    private Received store(UploadId id, InputStream bytes) throws IOException {
        StoredFile file = attachments.store(bytes);
        try {
            database.run(transaction -> {
                AttachmentUpload upload = get(id);
                // Two requests may bring bytes at once.
                entities.refresh(upload, PESSIMISTIC_WRITE);
                if (upload.receive(file)) {
                    FileStore.hold(transaction, id.value(), List.of(file));
                    FileStore.holdUntil(transaction, id.value(), upload.expiresAt());
                }
            });
            return new Received(id, file.sizeBytes(), file.sha256());
        } finally {
            files.deleteUnlessHeld(file.id());
        }
    }
}
