package org.mailfathom.platform.attachments;

import com.google.common.base.Stopwatch;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.documents.ExtractionStatus;
import org.mailfathom.platform.documents.FileTextExtractor;
import org.mailfathom.platform.documents.OcrReader;
import org.mailfathom.platform.documents.ReadableFile;

/** Reads a file of the file store as text. It remembers the text for a few minutes, so that paging parses the file once. */
@Component
public final class AttachedFileTexts {
    private static final Duration MEMORY = Duration.ofMinutes(5);
    private static final Duration OCR_TIME = Duration.ofSeconds(15);

    @Inject
    FileStore files;

    @Inject
    FileTextExtractor documents;

    @Inject
    OcrReader ocr;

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
        var source = new ReadableFile(
                file.fileName(), file.mediaType(), file.content().sizeBytes(), files.bytesOf(file.content())::copyTo);
        ExtractedText read = documents.read(source, file.content().id().hashCode());
        if (read.legibility() == ExtractionStatus.INNER_SCANNED) {
            // No background task reads these files, so OCR gets the time that a call can spare.
            var clock = Stopwatch.createStarted();
            return documents
                    .read(
                            source,
                            (content, name, known) -> clock.elapsed().compareTo(OCR_TIME) < 0
                                    ? ocr.recognizeIfShort(content, known)
                                    : known)
                    .withNotes(null);
        }
        return ocr.recognizeIfShort(source.content(), read).withNotes(null);
    }
}
