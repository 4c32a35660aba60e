package org.mailfathom.mail.mime;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/**
 * Reads the bytes of one mail, as a stream and within {@link MimeParserLimits}. No content makes it fail: an {@link
 * IOException} always comes from a stream that was passed in. Streams are left open, and may be left partly unread.
 */
public final class MailParser {
    private MailParser() {}

    /** All that can be read of the mail, with a {@link ParseLimitation} for what cannot. */
    public static ParsedMail parse(InputStream raw) throws IOException {
        return parse(raw, null);
    }

    /** Also hands each attachment and inline image to {@code files}. Their sizes are then those of what it left unread. */
    static ParsedMail parse(InputStream raw, AttachmentTextExtractor.@Nullable FileReceiver files) throws IOException {
        var attachments = new ArrayList<Attachment>();
        var inlineImages = new ArrayList<Attachment>();
        var walker = new MimePartWalker((index, part, content) -> {
            if (index != InlineInvitation.INDEX) {
                if (files != null) {
                    files.receive(part.fileName(), part.typeWithCharset(), content);
                }
                long size = content.transferTo(OutputStream.nullOutputStream());
                (index < ParsedMail.FIRST_INLINE_IMAGE ? attachments : inlineImages)
                        .add(new Attachment(part.fileName(), part.mediaType(), size));
            }
            return true;
        });
        MimePartWalker.Result mail = walker.walk(raw);
        Set<ParseLimitation> limitations = walker.limitations();
        ParsedHeaders parsedHeaders = MailHeaderParser.read(mail.headers(), mail.charset());
        BodyText text = BodyText.of(mail.content(), limitations::add);
        if (text.text().startsWith("-----BEGIN PGP MESSAGE-----")) { // inline PGP (RFC 9580 §6.2)
            limitations.add(ParseLimitation.ENCRYPTED);
        }
        return new ParsedMail(
                        parsedHeaders,
                        new MailBody(text.text(), QuoteDetector.of(text, parsedHeaders), text.hiddenRemoved()),
                        List.copyOf(attachments),
                        List.copyOf(inlineImages),
                        null,
                        List.of(),
                        AuthenticationResultsParser.read(mail.headers()),
                        MailClassification.read(mail.headers(), parsedHeaders),
                        List.copyOf(limitations))
                .withInvitations(mail.calendars().invitations());
    }

    /**
     * Writes the decoded bytes of the file with this index of {@link ParsedMail#files()}.
     *
     * @throws IndexOutOfBoundsException when the mail has no such attachment
     */
    public static void copyAttachment(InputStream raw, int index, OutputStream out) throws IOException {
        if (readAttachment(raw, index, (part, content) -> Optional.of(content.transferTo(out)))
                .isEmpty()) {
            throw new IndexOutOfBoundsException("The mail has no attachment " + index);
        }
    }

    /** The character set that an attachment declares, if it does. */
    public static Optional<String> attachmentCharset(InputStream raw, int index) throws IOException {
        return readAttachment(
                raw, index, (part, content) -> Optional.of(part.charset()).filter(charset -> !charset.isEmpty()));
    }

    /** The HTML body without scripts, styles, forms, hidden elements or URL attributes; empty when there is none. */
    public static Optional<String> sanitizedHtml(InputStream raw) throws IOException {
        TextParts textParts =
                new MimePartWalker((index, part, bytes) -> true).walk(raw).content();
        return textParts.hasHtml() ? Optional.of(BodyHtmlAssembler.of(textParts)) : Optional.empty();
    }

    /** Parses the date of a header or of an mbox separator line. */
    public static Optional<Instant> parseDate(String text) {
        return Optional.ofNullable(MailDateParser.parse(text));
    }

    /** Decodes a header's value, given as one character for each byte, to one clean line. */
    public static String headerText(String raw) {
        return UntrustedTextCleaner.line(EncodedWordDecoder.decode(raw, ""));
    }

    private interface AttachmentReader<T> {
        Optional<T> of(MimePartInfo part, InputStream content) throws IOException;
    }

    private static <T> Optional<T> readAttachment(InputStream raw, int wantedIndex, AttachmentReader<T> reader)
            throws IOException {
        var found = new ArrayList<T>();
        new MimePartWalker((index, part, content) -> {
                    if (index == wantedIndex) {
                        reader.of(part, content).ifPresent(found::add);
                    }
                    return index != wantedIndex;
                })
                .walk(raw);
        return found.stream().findFirst();
    }
}
