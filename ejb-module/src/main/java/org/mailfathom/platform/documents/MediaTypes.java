package org.mailfathom.platform.documents;

import com.google.common.collect.ImmutableBiMap;
import java.util.Locale;
import java.util.Optional;

/** Maps between extensions and media types. A change of the table can change which parts of a mail are attachments, and so their ids. */
public final class MediaTypes {
    public static final String UNKNOWN = "application/octet-stream";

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

    private MediaTypes() {}

    public static String ofName(String fileName) {
        String extension = extensionOf(fileName);
        return switch (extension) {
            case "htm" -> "text/html";
            case "jpeg" -> "image/jpeg";
            case "log" -> "text/plain";
            default -> TYPES.getOrDefault(extension, UNKNOWN);
        };
    }

    public static Optional<String> extensionFor(String mediaType) {
        return Optional.ofNullable(TYPES.inverse().get(mediaType));
    }

    static String extensionOf(String fileName) {
        int dot = fileName.lastIndexOf('.');
        return dot < 0 ? "" : fileName.substring(dot + 1).toLowerCase(Locale.ROOT);
    }
}
