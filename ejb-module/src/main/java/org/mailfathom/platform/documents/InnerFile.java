package org.mailfathom.platform.documents;

import java.util.List;

/**
 * A file within an archive or an attached mail. It is stored as JSON, under the component names.
 *
 * @param fileName with its folders
 * @param unpacked its bytes can be taken out whole
 * @param start where its text begins in that of its container
 * @param files those within it in turn
 */
public record InnerFile(
        String fileName,
        String mediaType,
        long sizeBytes,
        boolean unpacked,
        ExtractionStatus status,
        int start,
        int length,
        List<InnerFile> files) {

    public String nameWithoutFolders() {
        return fileName.substring(fileName.lastIndexOf('/') + 1);
    }
}
