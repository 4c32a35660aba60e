package org.mailfathom.mail.reading;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.mailfathom.mail.AttachmentId;
import org.mailfathom.mail.mime.Attachment;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.documents.ExtractionStatus;
import org.mailfathom.platform.documents.FileTextExtractor;
import org.mailfathom.platform.documents.InnerFile;
import org.mailfathom.platform.documents.ReadableFile;
import org.mailfathom.platform.documents.TextRecognizer;

/** Finds the files within an attachment. Their texts are parts of the attachment's, and their bytes are unpacked on demand. */
@Component
public final class InnerAttachments {
    @Inject
    AttachmentTextStore texts;

    @Inject
    FileTextExtractor documents;

    /** A file within an attachment, with its text. */
    record Found(VisibleAttachment file, ExtractedText text) {}

    /** With an empty path, this is the attachment itself. */
    Optional<Found> find(VisibleAttachment outer, List<Integer> path) {
        if (path.isEmpty()) {
            return Optional.of(new Found(
                    outer, texts.withInnerFiles(outer.email(), outer.id().index(), outer.attachment())));
        }
        int index = path.getLast();
        return find(outer, path.subList(0, path.size() - 1))
                .map(this::wholeText)
                .filter(container -> index < container.files().size()
                        && container.files().get(index).unpacked())
                .map(container -> {
                    InnerFile inner = container.files().get(index);
                    var file = new VisibleAttachment(
                            outer.email(),
                            new AttachmentId(outer.id().email(), outer.id().index(), path),
                            new Attachment(inner.nameWithoutFolders(), inner.mediaType(), inner.sizeBytes()),
                            out -> documents.copyInner(
                                    texts.sourceOf(outer.email(), outer.id().index(), outer.attachment()), path, out));
                    return new Found(file, container.partOf(inner));
                });
    }

    /** An inner file for whose text its container had too little room is read by itself. */
    ExtractedText wholeText(Found found) {
        VisibleAttachment file = found.file();
        if (file.id().path().isEmpty() || found.text().legibility() != ExtractionStatus.CUT) {
            return found.text();
        }
        Attachment attachment = file.attachment();
        try {
            return documents.read(
                    new ReadableFile(
                            attachment.fileName(), attachment.mediaType(), attachment.sizeBytes(), file.bytes()),
                    TextRecognizer.NONE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
