package org.mailfathom.platform.blobs;

/** Bytes in the {@link FileStore}. They never change. */
public record StoredFile(String id, long sizeBytes, String sha256) {}
