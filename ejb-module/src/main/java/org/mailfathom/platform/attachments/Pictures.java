package org.mailfathom.platform.attachments;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.FileStore;

/** Recognizes the pictures that a page may show. SVG is not among them, since it can hold scripts. */
public final class Pictures {
    private static final int SIGNATURE_BYTES = 12;

    /** How each format begins, in hexadecimal (WHATWG MIME Sniffing, section 6.1). */
    private static final Map<String, Pattern> SIGNATURES = Map.of(
            "image/png", Pattern.compile("89504e470d0a1a0a"),
            "image/jpeg", Pattern.compile("ffd8ff"),
            "image/gif", Pattern.compile("474946383[79]61"),
            "image/webp", Pattern.compile("52494646.{8}57454250"));

    private Pictures() {}

    /** After {@link #typed}, a file has one of these types only if its bytes agree. */
    public static boolean isPicture(String mediaType) {
        return SIGNATURES.containsKey(mediaType);
    }

    /** Gives a picture the type that its bytes have, and takes a picture's type from any other file. */
    public static AttachedFile typed(AttachedFile file, FileStore store) {
        try {
            String start = HexFormat.of()
                    .formatHex(store.bytesOf(file.content())
                            .slice(0, SIGNATURE_BYTES)
                            .read());
            String type = SIGNATURES.entrySet().stream()
                    .filter(format -> format.getValue().matcher(start).lookingAt())
                    .map(Map.Entry::getKey)
                    .findAny()
                    .orElse(isPicture(file.mediaType()) ? "application/octet-stream" : file.mediaType());
            return new AttachedFile(file.fileName(), type, file.content());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
