package org.mailfathom.platform.documents;

import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import org.apache.tika.extractor.EmbeddedDocumentExtractor;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.metadata.TikaCoreProperties;
import org.apache.tika.parser.ParseContext;
import org.mailfathom.platform.core.Texts;
import org.xml.sax.ContentHandler;

/** Takes the files that Tika finds within a document, in place of parsing them. It passes over the document's thumbnail. */
abstract class EmbeddedPictureExtractor implements EmbeddedDocumentExtractor {
    /** The content may be of any kind. */
    abstract void take(InputStream content) throws IOException;

    @Override
    public final boolean shouldParseEmbedded(Metadata metadata, ParseContext context) {
        String role = metadata.get(TikaCoreProperties.EMBEDDED_RESOURCE_TYPE);
        return !Texts.caseless(role + " " + metadata.get(TikaCoreProperties.RESOURCE_NAME_KEY))
                .contains("thumbnail");
    }

    @Override
    public final void parseEmbedded(
            TikaInputStream content, ContentHandler handler, Metadata metadata, ParseContext context, boolean asHtml) {
        try {
            if (shouldParseEmbedded(metadata, context)) {
                take(ByteStreams.limit(content, UnpackBudget.MAX_FILE_BYTES));
            }
        } catch (IOException | RuntimeException damaged) {
            // The rest of the document can still be read.
        }
    }
}
