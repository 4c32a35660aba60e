package org.mailfathom.platform.blobs;

/** Fired once the tables of schema version 10 have been emptied into the blob store. */
public record BlobsMigratedEvent() {}
