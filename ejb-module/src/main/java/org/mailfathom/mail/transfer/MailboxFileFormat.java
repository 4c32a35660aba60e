package org.mailfathom.mail.transfer;

import com.google.common.io.ByteSource;
import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import org.mailfathom.mail.reading.MailFileFormat;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.documents.ExtractionStatus;
import org.mailfathom.platform.documents.FileFormat;
import org.mailfathom.platform.documents.InnerFileCollector;
import org.mailfathom.platform.documents.ReadableFile;

/** Opens an attached mbox, or Apple Mail's .emlx, like an archive of mails. */
@Component
public final class MailboxFileFormat implements FileFormat {
    private static final String MAIL_TYPE = "message/rfc822";

    @Override
    public boolean reads(ReadableFile file) {
        return MailFileFormat.isMailbox(file);
    }

    @Override
    public ExtractedText read(ReadableFile file, ByteSource bytes, InnerFileCollector collector) throws IOException {
        // One stream finds where each mail ends, and the other follows it, so that no mail is held in memory.
        try (InputStream ahead = bytes.openStream();
                InputStream content = bytes.openBufferedStream()) {
            var lines = new LookaheadLineReader(ahead);
            if (EmlxFile.beginsWith(lines)) {
                String length = lines.take();
                content.skipNBytes(length.length());
                collector.add("message.eml", MAIL_TYPE, ByteStreams.limit(content, Long.parseLong(length.strip())));
            } else {
                addMailsOfMbox(lines, content, collector);
            }
        }
        return ExtractedText.none(ExtractionStatus.EMPTY);
    }

    private static void addMailsOfMbox(LookaheadLineReader lines, InputStream content, InnerFileCollector collector)
            throws IOException {
        for (int number = 1; !lines.peek(0).isEmpty() && !collector.isCutOff(); number++) {
            if (MboxSyntax.isSeparator(lines, 0)) {
                content.skipNBytes(lines.take().length());
            }
            long length = 0;
            while (!lines.peek(0).isEmpty() && !MboxSyntax.isSeparator(lines, 0)) {
                length += lines.take().length();
            }
            collector.add("message-" + number + ".eml", MAIL_TYPE, ByteStreams.limit(content, length));
        }
    }
}
