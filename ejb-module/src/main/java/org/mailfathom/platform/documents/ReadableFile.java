package org.mailfathom.platform.documents;

import java.util.regex.Pattern;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.WritableBytes;

/**
 * A file whose text is to be read.
 *
 * @param contentType what its sender called it, perhaps with a charset
 */
public record ReadableFile(String fileName, String contentType, long sizeBytes, WritableBytes content) {
    /** The type with no parameters, in lower case. That of its name stands in for an unknown one. */
    public String mediaType() {
        String declared = Texts.caseless(contentType.replaceFirst("(?s);.*", "").strip());
        return declared.equals(MediaTypes.UNKNOWN) ? MediaTypes.ofName(fileName) : declared;
    }

    /** Whether its name ends in an extension that matches this pattern of lower-case letters. */
    public boolean hasExtension(Pattern extensions) {
        return extensions.matcher(MediaTypes.extensionOf(fileName)).matches();
    }
}
