package org.mailfathom.platform.attachments;

import com.google.common.io.ByteStreams;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.blobs.StoredFile;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.DownloadableFile;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.UntrustedTextCleaner;
import org.mailfathom.platform.database.Database;

/** Resolves the attachmentIds of uploads and of every app, and stores the files that arrive. */
@Component
public final class Attachments {
    /** Of one file. */
    public static final int MAX_BYTES = 25 << 20;

    /** Of a request that carries one file, with the form around it. */
    public static final int MAX_REQUEST_BYTES = MAX_BYTES + (64 << 10);

    public static final int MAX_NAME_LENGTH = 200;

    private static final Pattern TYPE = Pattern.compile(
            "(?i)[a-z0-9][\\w.+-]{0,63}/[a-z0-9][\\w.+-]{0,126}(?:; ?charset=(\"?)[\\w.-]{1,40}\\1)?(?:; ?method=[a-z-]{1,40})?");

    @Inject
    Instance<AttachmentSource> sources;

    @Inject
    Database database;

    @Inject
    FileStore files;

    @Inject
    Clock clock;

    /** The same for an id of any source, so that it says nothing of what exists. */
    public static Refusal notFound() {
        return Refusal.notFound(
                "No such attachment. Use an attachmentId from a result, or one that create_upload gave within the last day.");
    }

    public static Refusal tooLarge() {
        return Refusal.of(Refusal.Code.LIMIT_EXCEEDED, "The file is larger than 25 MB (" + MAX_BYTES + " bytes).");
    }

    /** A media type that can stand in a header. Any other becomes that of unknown bytes. */
    public static String typeOrDefault(String mediaType) {
        return usableType(mediaType).orElse("application/octet-stream");
    }

    /** Resolves the ids that the calling credential gave, each once. */
    public List<AttachmentCandidate> named(List<String> attachmentIds) {
        return attachmentIds.stream().distinct().map(this::named).toList();
    }

    public AttachmentCandidate named(String attachmentId) {
        return sources.stream()
                .flatMap(source -> source.find(attachmentId).stream())
                .findAny()
                .orElseGet(() -> uploaded(new UploadId(attachmentId)));
    }

    /** Resolves an id that the calling credential gave, for reading alone. Write the bytes outside a transaction. */
    DownloadableFile open(String attachmentId) {
        return sources.stream()
                .flatMap(source -> source.open(attachmentId).stream())
                .findAny()
                .orElseGet(() -> {
                    AttachedFile file = named(attachmentId).file();
                    return new DownloadableFile(
                            file.fileName(),
                            file.mediaType(),
                            file.content().sizeBytes(),
                            files.bytesOf(file.content())::copyTo);
                });
    }

    /** Stores a file from one of the console's forms. It is deleted after an hour, unless something holds it. Call this outside a transaction. */
    public AttachedFile store(String fileName, String mediaType, InputStream bytes) throws IOException {
        String name = usableName(fileName).orElse("file");
        return new AttachedFile(Texts.abbreviated(name, MAX_NAME_LENGTH), typeOrDefault(mediaType), store(bytes));
    }

    StoredFile store(InputStream bytes) throws IOException {
        return files.store(out -> {
            if (ByteStreams.limit(bytes, MAX_BYTES + 1L).transferTo(out) > MAX_BYTES) {
                throw tooLarge();
            }
        });
    }

    static Optional<String> usableType(String mediaType) {
        return Optional.of(mediaType.strip()).filter(TYPE.asMatchPredicate());
    }

    /** The name on one line, with no directory. */
    static Optional<String> usableName(String fileName) {
        return Optional.of(UntrustedTextCleaner.line(fileName)
                        .replaceFirst(".*[/\\\\]", "")
                        .strip())
                .filter(name -> !name.matches("\\.*"));
    }

    private AttachmentCandidate uploaded(UploadId id) {
        AttachmentUpload upload =
                database.call(transaction -> AttachmentUpload.get(transaction.entities(), id, clock.instant()));
        upload.requireCallers();
        StoredFile content = upload.content()
                .orElseThrow(
                        () -> Refusal.of(
                                Refusal.Code.CONFLICT,
                                "The upload " + id.value()
                                        + " has no bytes yet. PUT them to its uploadUrl, or have the owner use its uploadPageUrl."));
        return AttachmentCandidate.of(new AttachedFile(upload.fileName(), upload.mediaType(), content));
    }
}
