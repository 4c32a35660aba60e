package org.mailfathom.platform.embedding;

/**
 * One document's vectors in one profile.
 *
 * @param packed as {@link VectorCodec} packs them
 * @param bundled whether the bundled model made them
 * @param whole false while only the first passage is embedded
 * @param firstMadeAt when the first passage was embedded
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record DocumentVectors(long blobId, byte[] packed, boolean bundled, boolean whole, long firstMadeAt) {}
