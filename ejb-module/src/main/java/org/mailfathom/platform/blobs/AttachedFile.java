package org.mailfathom.platform.blobs;

/** A stored file with its name and type, as it is attached to something that we send. */
public record AttachedFile(String fileName, String mediaType, StoredFile content) {
    /** The id by which HTML shows it as a picture (RFC 2392). It is made of the digest, so HTML that names it names these bytes. */
    public String contentId() {
        return content.sha256().substring(0, 24) + "@" + content.sha256().substring(24, 40);
    }
}
