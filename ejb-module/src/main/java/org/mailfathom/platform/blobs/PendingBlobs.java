package org.mailfathom.platform.blobs;

import java.util.List;
import java.util.UUID;

/** Knows the blobs whose rows may yet commit, which no sweep may remove. */
public interface PendingBlobs {
    void add(UUID batch, List<Long> ids);

    void end(UUID batch);

    /** Of all nodes. */
    long[] ids();
}
