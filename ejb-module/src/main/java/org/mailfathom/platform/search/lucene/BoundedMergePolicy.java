package org.mailfathom.platform.search.lucene;

import java.io.IOException;
import org.apache.lucene.index.MergeTrigger;
import org.apache.lucene.index.SegmentCommitInfo;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.index.TieredMergePolicy;
import org.jspecify.annotations.Nullable;

/** Merges by tiers, but at most a quarter of the index at once, since a merge needs as much free disk as it reads. */
final class BoundedMergePolicy extends TieredMergePolicy {
    private static final double MIN_BOUND_MB = 2;

    BoundedMergePolicy() {
        setFloorSegmentMB(1);
        setSegmentsPerTier(4);
        setDeletesPctAllowed(10);
        setForceMergeDeletesPctAllowed(0);
        // To make a compound file copies the segment, which only pays for a small one.
        setNoCFSRatio(1);
        setMaxCFSSegmentSizeMB(1);
    }

    @Override
    public @Nullable MergeSpecification findMerges(MergeTrigger trigger, SegmentInfos segments, MergeContext context)
            throws IOException {
        long bytes = 0;
        for (SegmentCommitInfo segment : segments) {
            bytes += segment.sizeInBytes();
        }
        setMaxMergedSegmentMB(Math.max(MIN_BOUND_MB, bytes / 4.0 / (1 << 20)));
        return super.findMerges(trigger, segments, context);
    }
}
