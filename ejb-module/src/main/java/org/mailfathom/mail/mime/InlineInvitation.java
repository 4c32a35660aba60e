package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The invitation that a mail has as an alternative of its body (RFC 6047 §2.4). It is not among the attachments. */
public final class InlineInvitation {
    /** For {@link MailParser#copyAttachment}. It is above the index of any attachment. */
    public static final int INDEX = ParsedMail.FIRST_INLINE_IMAGE - 1;

    private InlineInvitation() {}

    /** Empty also if the invitation is an attachment too, as Google Calendar's is. The type has its charset and its method. */
    public static Optional<Attachment> of(InputStream raw) throws IOException {
        Map<String, Attachment> inline = new HashMap<>();
        Set<String> attached = new HashSet<>();
        new MimePartWalker((index, part, content) -> {
                    if (part.isCalendar()) {
                        byte[] start = content.readNBytes(MimeParserLimits.MAX_CALENDAR_BYTES);
                        if (index == INDEX) {
                            long size = start.length + content.transferTo(OutputStream.nullOutputStream());
                            inline.put(
                                    digestIgnoringBlanks(start), new Attachment(part.fileName(), typeOf(part), size));
                        } else {
                            attached.add(digestIgnoringBlanks(start));
                        }
                    }
                    return true;
                })
                .walk(raw);
        inline.keySet().removeAll(attached);
        return inline.values().stream().findFirst();
    }

    private static String typeOf(MimePartInfo part) {
        var type = new StringBuilder(part.mediaType());
        if (part.charset().matches("[\\w.-]{1,40}")) {
            type.append("; charset=").append(part.charset());
        }
        String method = part.contentType().token("method").toUpperCase(Locale.ROOT);
        if (method.matches("[A-Z-]{1,40}")) {
            type.append("; method=").append(method);
        }
        return type.toString();
    }

    /** Two copies of an event may differ in their line ends. */
    private static String digestIgnoringBlanks(byte[] calendar) {
        return Hashing.sha256()
                .hashString(CharMatcher.whitespace().removeFrom(new String(calendar, ISO_8859_1)), ISO_8859_1)
                .toString();
    }
}
