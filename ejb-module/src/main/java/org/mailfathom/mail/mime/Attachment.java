package org.mailfathom.mail.mime;

/**
 * A file that is attached to a mail, or shown in its body. It is identified by its index in {@link ParsedMail#files()}.
 *
 * @param fileName never empty, and free of paths and control characters
 * @param sizeBytes after transfer decoding
 */
public record Attachment(String fileName, String mediaType, long sizeBytes) {}
