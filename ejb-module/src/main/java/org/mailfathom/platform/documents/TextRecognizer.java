package org.mailfathom.platform.documents;

import java.io.IOException;
import org.mailfathom.platform.core.WritableBytes;

/** Reads a scan or a picture by OCR. */
public interface TextRecognizer {
    /** Leaves every file as it was read. */
    TextRecognizer NONE = (content, fileName, read) -> read;

    /** Takes a file whose text so far {@link ExtractionStatus#awaitsOcr awaits OCR}, and returns all of its text. */
    ExtractedText recognize(WritableBytes content, String fileName, ExtractedText read) throws IOException;
}
