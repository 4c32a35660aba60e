package org.mailfathom.mail.mime;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mailfathom.platform.documents.MediaTypes;

/**
 * Walks a mail once, and sorts its parts into body text, attachments and inline files. Each part is classified when it
 * is met, so every pass numbers the attachments alike and no part is held in memory.
 */
final class MimePartWalker {
    private static final Pattern CID = Pattern.compile("(?i)cid:([^\\s\"'<>)]{1,500}+)");
    private static final TextParts NO_TEXT = new TextParts.Sequence(List.of());
    private static final int MAX_CONTENT_IDS = 10_000;
    private static final int ATTACHED_HEADERS_BYTES = 32 * 1024;

    /** Takes each attachment and inline image in turn, and the {@link InlineInvitation}. Each has a name. */
    interface AttachmentReceiver {
        /** Returns whether to go on. */
        boolean receive(int index, MimePartInfo part, InputStream content) throws IOException;
    }

    /** {@code charset} is the first one that the mail declares, which is the best guess for raw 8-bit headers. */
    record Result(MimeHeaders headers, String charset, TextParts content, MailCalendars calendars) {}

    private final AttachmentReceiver receiver;
    private final InlineImages inlineImages;
    private final Set<ParseLimitation> limitations = EnumSet.noneOf(ParseLimitation.class);
    private final Set<String> referencedIds = new HashSet<>();

    /** The HTML whose references are not yet in {@link #referencedIds}. Few mails have a part that needs them. */
    private final List<String> unsearchedHtml = new ArrayList<>();

    private final MailCalendars calendars = new MailCalendars();
    /** They are numbered after all other attachments, whose ids are older than the decoding of these. */
    private final List<UuencodedFiles.File> uuencoded = new ArrayList<>();

    private String charset = "";
    private int parts;
    private int attachments;
    private int textBytesLeft = MimeParserLimits.MAX_TOTAL_TEXT_BYTES;
    private int formattedBytesLeft = MimeParserLimits.MAX_TEXT_PART_BYTES;
    private int calendarBytesLeft = MimeParserLimits.MAX_CALENDAR_BYTES;
    private int calendarFileBytesLeft = MimeParserLimits.MAX_CALENDAR_BYTES;
    private boolean hasLeaf;
    private boolean hasText;
    private boolean hasHtml;
    private boolean stopped;

    MimePartWalker(AttachmentReceiver receiver) {
        this.receiver = receiver;
        this.inlineImages = new InlineImages(receiver);
    }

    /** Throws only exceptions that come from {@code raw} or from a receiver. */
    Result walk(InputStream raw) throws IOException {
        var failures = new ArrayList<Exception>();
        MimeEntity mail = MimeEntity.mail(new FailureTolerantInputStream(raw, failures::add), limitations::add);
        TextParts textParts = entity(mail, "", 0);
        for (UuencodedFiles.File file : uuencoded) {
            if (countPart()) {
                attach(MimePartInfo.file(file.name()), new ByteArrayInputStream(file.bytes()));
            }
        }
        for (Exception failure : failures) {
            if (failure instanceof IOException e) {
                throw e;
            }
            throw (RuntimeException) failure;
        }
        return new Result(mail.headers(), charset, textParts, calendars);
    }

    Set<ParseLimitation> limitations() {
        return limitations;
    }

    private TextParts entity(MimeEntity entity, String parent, int depth) throws IOException {
        MimePartInfo part = MimePartInfo.of(
                entity.headers(), parent.equals("multipart/digest") ? "message/rfc822" : "text/plain", charset);
        if (charset.isEmpty()) {
            charset = part.charset();
        }
        if (depth > MimeParserLimits.MAX_MIME_DEPTH) {
            limitations.add(ParseLimitation.TOO_DEEP);
            return NO_TEXT;
        }
        if (part.mediaType().startsWith("multipart/")) {
            return multipart(part, entity, depth);
        }
        InputStream content = TransferEncoding.decode(entity, limitations::add);
        boolean bodyText = isBodyText(part, parent);
        hasLeaf = true;
        if (bodyText) {
            return text(part, content);
        }
        return switch (part.mediaType()) {
            case "application/pkcs7-signature", "application/x-pkcs7-signature" -> NO_TEXT;
            // A signature with a name of its own, such as that of a download, is a file that the sender attached.
            case "application/pgp-signature" -> isDetachedSignature(part, parent) ? attach(part, content) : NO_TEXT;
            case "application/applefile" -> parent.equals("multipart/appledouble") ? NO_TEXT : attach(part, content);
            case "application/pkcs7-mime", "application/x-pkcs7-mime" -> smime(part, content, depth);
            case "application/ms-tnef", "application/vnd.ms-tnef" -> tnef(part, content);
            case "text/calendar", "application/ics" -> calendar(part, content, parent);
            default -> otherPart(part, entity.headers(), content, parent, depth);
        };
    }

    private static boolean isDetachedSignature(MimePartInfo part, String parent) {
        return !parent.equals("multipart/signed")
                && !part.fileName().isEmpty()
                && !part.fileName().equals("signature.asc");
    }

    private TextParts otherPart(MimePartInfo part, MimeHeaders headers, InputStream content, String parent, int depth)
            throws IOException {
        if (part.fileName().equalsIgnoreCase("winmail.dat")) {
            return tnef(part, content);
        }
        if (part.fileName().equalsIgnoreCase("smime.p7m")) { // RFC 8551 §3.10
            return smime(part, content, depth);
        }
        // AMP, or Apple's text for a watch, only repeats the body.
        boolean otherRendering = parent.equals("multipart/alternative")
                && part.mediaType().startsWith("text/")
                && part.fileName().isEmpty()
                && !part.attached();
        boolean formattedBody = (part.isRtf() || part.isMarkdown())
                && part.fileName().isEmpty()
                && !part.attached()
                && !(hasText && parent.equals("multipart/alternative"));
        if (formattedBody) {
            return formattedBody(part, content, !otherRendering);
        }
        if (otherRendering) {
            return NO_TEXT;
        }
        if (isEmbedded(part, headers, parent)) {
            stopped |= !inlineImages.add(part, content);
            return NO_TEXT;
        }
        return file(part, content);
    }

    /** An attachment, which may be a calendar by its name or by an older type. */
    private TextParts file(MimePartInfo part, InputStream content) throws IOException {
        if (calendarFileBytesLeft == 0 || !part.isCalendarFile()) {
            return attach(part, content);
        }
        var ahead = new StreamLookahead(content, calendarFileBytesLeft);
        calendarFileBytesLeft -= ahead.bytes().length;
        calendars.addFile(part, ahead.bytes());
        return attach(part, ahead.from(0));
    }

    /** A body in RTF or Markdown. It is {@code listed} as a file too wherever it has had an attachmentId, and changes how no other part is sorted. */
    private TextParts formattedBody(MimePartInfo part, InputStream content, boolean listed) throws IOException {
        var ahead = new StreamLookahead(content, formattedBytesLeft);
        formattedBytesLeft -= ahead.bytes().length;
        if (!ahead.isWhole()) {
            limitations.add(ParseLimitation.TEXT_TOO_LONG);
        }
        if (listed) {
            attach(
                    ahead.bytes().length == 0 ? part : part.withFileName(part.isRtf() ? "body.rtf" : "body.md"),
                    ahead.from(0));
        }
        return TextParts.of(part, ahead.bytes());
    }

    private TextParts multipart(MimePartInfo part, MimeEntity entity, int depth) throws IOException {
        String type = part.mediaType();
        if (type.equals("multipart/encrypted")) {
            limitations.add(ParseLimitation.ENCRYPTED);
            return NO_TEXT;
        }
        var multipart = new MultipartSplitter(body(entity), part.contentType().raw("boundary"), limitations::add);
        var contents = new ArrayList<TextParts>();
        while (!stopped) {
            InputStream raw = multipart.next();
            if (raw == null) {
                break;
            }
            if (countPart()) {
                contents.add(entity(MimeEntity.part(raw, limitations::add), type, depth + 1));
            }
        }
        if (contents.isEmpty() && !stopped) {
            var plain = new MimePartInfo("text/plain", part.contentType(), "", false);
            return text(plain, new ByteArrayInputStream(multipart.textWithoutParts()));
        }
        return type.equals("multipart/alternative")
                ? new TextParts.Alternatives(contents)
                : new TextParts.Sequence(contents);
    }

    /** A multipart must not be encoded (RFC 2045 §6.4). A few are, and more only declare that they are. */
    private InputStream body(MimeEntity multipart) throws IOException {
        if (multipart.headers().first("content-transfer-encoding").equalsIgnoreCase("base64")) {
            var ahead = new StreamLookahead(multipart.body(), 1024);
            InputStream body = ahead.from(0);
            return ahead.text().contains("--")
                    ? body
                    : TransferEncoding.decode(new MimeEntity(multipart.headers(), body), limitations::add);
        }
        return multipart.body();
    }

    /** Returns false once the mail has too many parts. */
    private boolean countPart() {
        if (++parts > MimeParserLimits.MAX_PARTS) {
            limitations.add(ParseLimitation.TOO_MANY_PARTS);
            stopped = true;
        }
        return !stopped;
    }

    /** Text with a file name is an attachment, unless it is the first part: some clients give the body a name. */
    private boolean isBodyText(MimePartInfo part, String parent) {
        return switch (part.mediaType()) {
            case "text/plain", "text/html", "text/enriched", "text/richtext" ->
                !part.attached()
                        && (part.fileName().isEmpty()
                                || parent.equals("multipart/alternative")
                                || (!hasLeaf && part.contentType().value().startsWith("text/")));
            default -> part.isReport();
        };
    }

    private TextParts text(MimePartInfo part, InputStream content) throws IOException {
        byte[] bytes = StreamLookahead.readUpTo(content, Math.min(textBytesLeft, MimeParserLimits.MAX_TEXT_PART_BYTES));
        textBytesLeft -= bytes.length;
        if (content.read() >= 0) {
            limitations.add(ParseLimitation.TEXT_TOO_LONG);
        }
        if (part.mediaType().equals("text/plain")) {
            UuencodedFiles found = UuencodedFiles.in(bytes, part.charset());
            bytes = found.rest();
            hasText |= uuencoded.addAll(found.files());
        }
        TextParts text = TextParts.of(part, bytes);
        hasText |= !(text instanceof TextParts.Plain plain && plain.text().isBlank());
        if (text instanceof TextParts.Html html) {
            hasHtml = true;
            unsearchedHtml.add(html.markup());
            stopped |= !inlineImages.addPastedInto(html.markup());
        }
        return text;
    }

    private boolean isReferenced(String contentId) {
        for (String markup : unsearchedHtml) {
            Matcher cid = CID.matcher(markup);
            while (referencedIds.size() < MAX_CONTENT_IDS && cid.find()) {
                referencedIds.add(
                        EncodedWordDecoder.percentDecode(cid.group(1)).toLowerCase(Locale.ROOT)); // RFC 2392 §2
            }
        }
        unsearchedHtml.clear();
        return referencedIds.contains(contentId.toLowerCase(Locale.ROOT));
    }

    /** Whether this is a picture, font or style sheet of the HTML, which a person does not think of as a file. */
    private boolean isEmbedded(MimePartInfo part, MimeHeaders headers, String parent) {
        String type = part.mediaType();
        if (!type.startsWith("image/")
                && !type.startsWith("font/")
                && !type.equals("text/css")
                && !type.equals(MediaTypes.UNKNOWN)) {
            return false;
        }
        String id =
                headers.first("content-id").replace("<", "").replace(">", "").strip();
        boolean related = parent.equals("multipart/related");
        if (isReferenced(id)) {
            return related || !part.attached();
        }
        // The HTML may yet follow (RFC 2387 §3.2), or name the part by its address (RFC 2557).
        boolean mayBeUsed = (!hasHtml && !hasText && !id.isEmpty())
                || !headers.first("content-location").isEmpty();
        return related && !part.attached() && mayBeUsed;
    }

    private TextParts smime(MimePartInfo part, InputStream content, int depth) throws IOException {
        // Under any other name it is a signed or encrypted document, not the mail itself.
        if (depth > 0 && !part.fileName().isEmpty() && !part.fileName().equalsIgnoreCase("smime.p7m")) {
            return attach(part, content);
        }
        var ahead = new StreamLookahead(content, SmimeUnwrapper.LOOKAHEAD_BYTES);
        SmimeUnwrapper.Kind kind = SmimeUnwrapper.kindOf(ahead.bytes());
        if (kind == SmimeUnwrapper.Kind.SIGNED) {
            var signed = new FailureTolerantInputStream(
                    SmimeUnwrapper.signedContent(ahead.from(0)), e -> limitations.add(ParseLimitation.DAMAGED));
            return entity(MimeEntity.part(signed, limitations::add), "", depth + 1);
        }
        String declared = part.contentType().token("smime-type");
        if (kind == SmimeUnwrapper.Kind.ENCRYPTED || declared.endsWith("enveloped-data")) {
            limitations.add(ParseLimitation.ENCRYPTED);
            return NO_TEXT;
        }
        if (declared.equals("signed-data")) {
            limitations.add(ParseLimitation.DAMAGED);
        }
        return attach(part.withFileName("smime.p7m"), ahead.from(0));
    }

    private TextParts tnef(MimePartInfo part, InputStream content) throws IOException {
        var ahead = new StreamLookahead(content, MimeParserLimits.MAX_TNEF_BYTES);
        MimePartInfo wrapper = part.fileName().isEmpty() ? part.withFileName("winmail.dat") : part;
        TnefContent tnef = ahead.isWhole() ? TnefContent.open(ahead.bytes()) : null;
        if (tnef == null) {
            return attach(wrapper, ahead.from(0));
        }
        TextParts body = NO_TEXT;
        TnefContent.File wrappedBody = tnef.body();
        if (!hasText && wrappedBody != null) {
            MimePartInfo described = MimePartInfo.file(wrappedBody.name());
            InputStream bytes = wrappedBody.content().openStream();
            body = described.isRtf() ? formattedBody(described, bytes, true) : text(described, bytes);
        }
        for (TnefContent.File file : tnef.files()) {
            if (countPart()) {
                file(MimePartInfo.file(file.name()), file.content().openStream());
            }
        }
        if (!tnef.isComplete()) {
            attach(wrapper, ahead.from(0));
        }
        return body;
    }

    private TextParts calendar(MimePartInfo part, InputStream content, String parent) throws IOException {
        var ahead = new StreamLookahead(content, calendarBytesLeft);
        boolean read = calendarBytesLeft > 0 && calendars.add(part, ahead.bytes());
        calendarBytesLeft -= ahead.bytes().length;
        MimePartInfo named = part.fileName().isEmpty() ? part.withFileName("invite.ics") : part;
        // As an alternative it is the body for calendar programs (RFC 6047 §2.4), not a file.
        if (read && parent.equals("multipart/alternative") && !part.attached()) {
            stopped |= !receiver.receive(InlineInvitation.INDEX, named, ahead.from(0));
            return NO_TEXT;
        }
        return attach(named, ahead.from(0));
    }

    private TextParts attach(MimePartInfo part, InputStream content) throws IOException {
        if (stopped) {
            return NO_TEXT;
        }
        if (!part.fileName().isEmpty()) {
            stopped = !receiver.receive(attachments++, part, content);
            return NO_TEXT;
        }
        var ahead = new StreamLookahead(content, part.isMail() ? ATTACHED_HEADERS_BYTES : 1);
        if (ahead.bytes().length == 0) {
            return NO_TEXT;
        }
        String stem = "";
        if (part.isMail()) {
            stem = MailHeaderParser.subject(
                    MimeEntity.part(new ByteArrayInputStream(ahead.bytes()), ignored -> {})
                            .headers(),
                    charset);
        }
        if (stem.isEmpty()) {
            stem = (part.isMail() ? "message-" : "attachment-") + (attachments + 1);
        }
        return attach(part.withFileName(AttachmentFileNames.generate(stem, part.mediaType())), ahead.from(0));
    }
}
