package org.mailfathom.mail.mime;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableBiMap;
import java.util.Locale;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Makes attachment names safe, and maps between extensions and media types. */
final class AttachmentFileNames {
    static final String UNKNOWN_TYPE = "application/octet-stream";

    private static final int MAX_EXTENSION_LENGTH = 12;
    private static final CharMatcher DOTS_AND_SPACES = CharMatcher.anyOf(". ");

    /** Our own table, because the JDK's differs between releases and a stored type must not. */
    private static final ImmutableBiMap<String, String> TYPES = ImmutableBiMap.<String, String>builder()
            .put("txt", "text/plain")
            .put("html", "text/html")
            .put("csv", "text/csv")
            .put("md", "text/markdown")
            .put("ics", "text/calendar")
            .put("vcf", "text/vcard")
            .put("eml", "message/rfc822")
            .put("pdf", "application/pdf")
            .put("rtf", "application/rtf")
            .put("json", "application/json")
            .put("xml", "application/xml")
            .put("zip", "application/zip")
            .put("gz", "application/gzip")
            .put("doc", "application/msword")
            .put("xls", "application/vnd.ms-excel")
            .put("ppt", "application/vnd.ms-powerpoint")
            .put("docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document")
            .put("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
            .put("pptx", "application/vnd.openxmlformats-officedocument.presentationml.presentation")
            .put("odt", "application/vnd.oasis.opendocument.text")
            .put("ods", "application/vnd.oasis.opendocument.spreadsheet")
            .put("png", "image/png")
            .put("jpg", "image/jpeg")
            .put("gif", "image/gif")
            .put("bmp", "image/bmp")
            .put("tif", "image/tiff")
            .put("webp", "image/webp")
            .put("heic", "image/heic")
            .put("svg", "image/svg+xml")
            .put("mp3", "audio/mpeg")
            .put("wav", "audio/wav")
            .put("mp4", "video/mp4")
            .buildOrThrow();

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
            default -> TYPES.inverse().getOrDefault(mediaType, mediaType.startsWith("text/") ? "txt" : "bin");
        };
        return safe(stem.replace('/', '-').replace('\\', '-') + "." + extension);
    }

    static String mediaTypeOf(String name) {
        int dot = name.lastIndexOf('.');
        String extension = dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
        return switch (extension) {
            case "htm" -> "text/html";
            case "jpeg" -> "image/jpeg";
            case "log" -> "text/plain";
            default -> TYPES.getOrDefault(extension, UNKNOWN_TYPE);
        };
    }
}
