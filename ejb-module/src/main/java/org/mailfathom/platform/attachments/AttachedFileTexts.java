package org.mailfathom.platform.attachments;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.io.ByteSource;
import com.google.common.net.MediaType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.UntrustedTextCleaner;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.documents.ExtractionStatus;
import org.mailfathom.platform.documents.FileTextExtractor;
import org.mailfathom.platform.documents.TextDecoder;

/** Reads a file of the file store as text. It remembers the text for a few minutes, so that paging parses the file once. */
@Component
public final class AttachedFileTexts {
    private static final Duration MEMORY = Duration.ofMinutes(5);

    @Inject
    FileStore files;

    @Inject
    FileTextExtractor documents;

    private final Cache<AttachedFile, ExtractedText> recent =
            CacheBuilder.newBuilder().maximumSize(4).expireAfterAccess(MEMORY).build();

    public ExtractedText of(AttachedFile file) {
        if (recent.getIfPresent(file) instanceof ExtractedText known) {
            return known;
        }
        try {
            ExtractedText text = read(file);
            recent.put(file, text);
            return text;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ExtractedText read(AttachedFile file) throws IOException {
        ByteSource bytes = files.bytesOf(file.content());
        if (!FileTextExtractor.isNamedAsADocument(file.fileName())) {
            MediaType type = MediaType.parse(Attachments.typeOrDefault(file.mediaType()));
            if (type.is(MediaType.ANY_IMAGE_TYPE)) {
                return ExtractedText.none(ExtractionStatus.SCANNED);
            }
            if (type.is(MediaType.ANY_TEXT_TYPE) || type.subtype().matches("(.*\\+)?(json|xml|yaml)")) {
                byte[] start = bytes.slice(0, 4L * ExtractedText.MAX_LENGTH + 4).read();
                return ExtractedText.of(UntrustedTextCleaner.cleanAndTidy(TextDecoder.decode(start)));
            }
        }
        return documents.read(
                bytes::copyTo, file.fileName(), file.content().id().hashCode());
    }
}
