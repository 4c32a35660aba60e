package org.mailfathom.mail.mime;

import com.google.common.base.CharMatcher;
import org.mailfathom.platform.core.UntrustedTextCleaner;
import org.mailfathom.platform.documents.MediaTypes;

/** Makes attachment names safe, and names the parts that have none. */
final class AttachmentFileNames {

    private static final int MAX_EXTENSION_LENGTH = 12;
    private static final CharMatcher DOTS_AND_SPACES = CharMatcher.anyOf(". ");

    private AttachmentFileNames() {}

    /** The last segment of the name, cut so that its extension stays; empty if nothing is left. */
    static String safe(String name) {
        if (name.isEmpty()) {
            return name;
        }
        String line = UntrustedTextCleaner.line(name);
        String base = line.substring(Math.max(line.lastIndexOf('/'), line.lastIndexOf('\\')) + 1);
        base = DOTS_AND_SPACES.trimTrailingFrom(base).strip();
        if (base.length() <= MimeParserLimits.MAX_FILE_NAME_LENGTH) {
            return base;
        }
        int dot = base.lastIndexOf('.');
        String extension = dot >= base.length() - MAX_EXTENSION_LENGTH ? base.substring(dot) : "";
        return UntrustedTextCleaner.cut(base, MimeParserLimits.MAX_FILE_NAME_LENGTH - extension.length()) + extension;
    }

    /** A name for a part that has none. */
    static String generate(String stem, String mediaType) {
        String extension = switch (mediaType) {
            case "message/global" -> "eml";
            case "text/x-vcard" -> "vcf";
            case "application/ics" -> "ics";
            default -> MediaTypes.extensionFor(mediaType).orElse(mediaType.startsWith("text/") ? "txt" : "bin");
        };
        return safe(stem.replace('/', '-').replace('\\', '-') + "." + extension);
    }
}
