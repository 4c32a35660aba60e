package org.mailfathom.platform.blobs;

/** A stored file with its name and type, as it is attached to something that we send. */
public record AttachedFile(String fileName, String mediaType, StoredFile content) {}
