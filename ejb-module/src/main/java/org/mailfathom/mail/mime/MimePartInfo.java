package org.mailfathom.mail.mime;

import java.util.regex.Pattern;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.documents.MediaTypes;

/**
 * What the headers of a part say of its content.
 *
 * @param fileName safe, and empty when the part has none
 * @param attached its disposition is "attachment" (RFC 2183 §2.2)
 */
record MimePartInfo(String mediaType, ParameterizedHeader contentType, String fileName, boolean attached) {
    private static final Pattern MEDIA_TYPE = Pattern.compile("[a-z0-9][\\w!#$&^.+-]*+/[\\w!#$&^.+-]++");

    /** The default type is for a part with no valid Content-Type (RFC 2045 §5.2, RFC 2046 §5.1.5). */
    static MimePartInfo of(MimeHeaders headers, String defaultType, String fallbackCharset) {
        var contentType = ParameterizedHeader.parse(headers.first("content-type"));
        var disposition = ParameterizedHeader.parse(headers.first("content-disposition"));
        String name = AttachmentFileNames.safe(disposition.text("filename", fallbackCharset));
        if (name.isEmpty()) {
            name = AttachmentFileNames.safe(contentType.text("name", fallbackCharset));
        }
        String type = declaredType(contentType);
        if (type.length() > MimeParserLimits.MAX_MEDIA_TYPE_LENGTH
                || !MEDIA_TYPE.matcher(type).matches()) {
            type = name.isEmpty() || type.equals("text") ? defaultType : MediaTypes.UNKNOWN;
        }
        if (type.equals(MediaTypes.UNKNOWN)) {
            type = MediaTypes.ofName(name);
        }
        return new MimePartInfo(type, contentType, name, disposition.value().equals("attachment"));
    }

    /** It may not be valid. */
    static String declaredType(ParameterizedHeader contentType) {
        return contentType.value().replace("\"", "");
    }

    /** A file that came out of a wrapper, with no headers of its own. */
    static MimePartInfo file(String name) {
        String safe = AttachmentFileNames.safe(name);
        return new MimePartInfo(MediaTypes.ofName(safe), ParameterizedHeader.parse(""), safe, true);
    }

    MimePartInfo withFileName(String name) {
        return new MimePartInfo(mediaType, contentType, name, attached);
    }

    String charset() {
        return contentType.token("charset");
    }

    boolean isRtf() {
        return mediaType.equals("text/rtf")
                || mediaType.equals("application/rtf")
                || mediaType.equals("application/x-rtf");
    }

    boolean isMarkdown() {
        return mediaType.equals("text/markdown") || mediaType.equals("text/x-markdown");
    }

    /** The type with any charset, without which the bytes of a text would be misread. */
    String typeWithCharset() {
        return charset().isEmpty() ? mediaType : mediaType + "; charset=" + charset();
    }

    boolean isCalendar() {
        return mediaType.equals("text/calendar") || mediaType.equals("application/ics");
    }

    boolean isCalendarFile() {
        String name = Texts.caseless(fileName);
        return mediaType.equals("text/x-vcalendar") || name.endsWith(".ics") || name.endsWith(".vcs");
    }

    boolean isMail() {
        return mediaType.equals("message/rfc822") || mediaType.equals("message/global");
    }

    /** The machine-readable half of a report (RFC 3464, RFC 8098, RFC 5965, RFC 6533), which people can read too. */
    boolean isReport() {
        return mediaType.startsWith("message/")
                && (mediaType.endsWith("delivery-status")
                        || mediaType.endsWith("disposition-notification")
                        || mediaType.endsWith("feedback-report"));
    }
}
