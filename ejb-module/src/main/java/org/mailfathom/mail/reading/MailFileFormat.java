package org.mailfathom.mail.reading;

import com.google.common.io.ByteSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.regex.Pattern;
import org.mailfathom.mail.mime.AttachmentTextExtractor;
import org.mailfathom.mail.outlook.MsgFile;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.documents.ExtractionStatus;
import org.mailfathom.platform.documents.FileFormat;
import org.mailfathom.platform.documents.InnerFileCollector;
import org.mailfathom.platform.documents.MediaTypes;
import org.mailfathom.platform.documents.ReadableFile;

/** Reads the files that the parser of mail knows: mails in each of their forms, web pages, and text whose charset is named. */
@Component
public final class MailFileFormat implements FileFormat {
    private static final Pattern MAIL_NAMES = Pattern.compile("eml|msg|mht|mhtml");
    private static final Pattern MAIL_TYPES =
            Pattern.compile("message/(rfc822|global|news)|multipart/related|application/vnd.ms-outlook");
    private static final Pattern MAILBOX_NAMES = Pattern.compile("mbox|emlx");
    private static final Pattern TNEF_NAMES = Pattern.compile("tnef");
    private static final Pattern TNEF_TYPES = Pattern.compile("application/(vnd\\.)?ms-tnef");
    private static final Pattern MARKUP_TYPES = Pattern.compile("text/(html|enriched|richtext)");

    /** Base64 makes a mail a third larger than the largest file that is read. */
    private static final int MAX_MIME_BYTES = 70 << 20;

    @Override
    public boolean reads(ReadableFile file) {
        String type = file.mediaType();
        boolean labelledText = type.startsWith("text/")
                && !type.equals("text/rtf")
                && file.contentType().contains("charset=");
        return !isMailbox(file)
                && (isMail(file) || isTnef(file) || MARKUP_TYPES.matcher(type).matches() || labelledText);
    }

    /** Whether it is an mbox or Apple Mail's .emlx. Those are left to the package that imports them. */
    public static boolean isMailbox(ReadableFile file) {
        return file.hasExtension(MAILBOX_NAMES) || file.mediaType().equals("application/mbox");
    }

    @Override
    public ExtractedText read(ReadableFile file, ByteSource bytes, InnerFileCollector collector) throws IOException {
        Optional<String> text;
        try (InputStream content = bytes.openBufferedStream()) {
            if (isTnef(file)) {
                text = AttachmentTextExtractor.ofTnef(content, collector::add);
            } else if (!isMail(file)) {
                String type = file.contentType().startsWith(MediaTypes.UNKNOWN) ? file.mediaType() : file.contentType();
                text = Optional.of(AttachmentTextExtractor.ofText(type, content));
            } else if (MsgFile.mayBeginWith(bytes.slice(0, Long.BYTES).read())) {
                byte[] mime = MsgFile.toMime(bytes.read(), MAX_MIME_BYTES).orElse(null);
                text = mime == null
                        ? Optional.empty()
                        : Optional.of(AttachmentTextExtractor.ofMail(new ByteArrayInputStream(mime), collector::add));
            } else {
                text = Optional.of(AttachmentTextExtractor.ofMail(content, collector::add));
            }
        }
        return text.map(ExtractedText::of).orElse(ExtractedText.none(ExtractionStatus.DAMAGED));
    }

    private static boolean isMail(ReadableFile file) {
        return file.hasExtension(MAIL_NAMES)
                || MAIL_TYPES.matcher(file.mediaType()).matches();
    }

    private static boolean isTnef(ReadableFile file) {
        return file.hasExtension(TNEF_NAMES)
                || Texts.caseless(file.fileName()).endsWith("winmail.dat")
                || TNEF_TYPES.matcher(file.mediaType()).matches();
    }
}
