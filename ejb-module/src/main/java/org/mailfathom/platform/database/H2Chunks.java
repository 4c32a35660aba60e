package org.mailfathom.platform.database;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.h2.mvstore.Chunk;
import org.h2.mvstore.MVStore;

/**
 * How H2's file is used at one moment. H2 writes each commit as a chunk of pages, and frees a chunk only when none of its pages
 * is live. Unused space is therefore in two places: the dead pages of live chunks, and the gaps between those.
 */
final class H2Chunks {
    /** What a chunk costs beside its own bytes, since H2 keeps an entry for each and writes it again and again. */
    private static final int ENTRY_BYTES = 8192;

    private static final long FIRST_POSITION = 2L * H2Journal.BLOCK_BYTES;

    /** A chunk with its figures at that moment. */
    record Extent(Chunk<?> chunk, long position, long length, long liveBytes) {
        long end() {
            return position + length;
        }

        long deadBytes() {
            return length + ENTRY_BYTES - liveBytes;
        }

        double liveShare() {
            return (double) liveBytes / (length + ENTRY_BYTES);
        }

        /** What emptying it frees for each byte that is moved. Age counts too, since a young chunk's pages still die by themselves. */
        double worthOfEmptying(long currentVersion) {
            return (1 - liveShare())
                    / (liveShare() + 0.01)
                    * Math.sqrt((double) Math.max(1, currentVersion - chunk.version + 1));
        }
    }

    /** Bytes that no chunk takes. */
    record Gap(long position, long length) {}

    /** In the order of the file. */
    final List<Extent> all;

    /** Those with live pages, in the same order. */
    final List<Extent> live;

    final long fileBytes;

    H2Chunks(MVStore maps) {
        all = H2Internals.chunksOf(maps).stream()
                .filter(chunk -> chunk.block > 0)
                .map(H2Chunks::extentOf)
                .sorted(Comparator.comparingLong(Extent::position))
                .toList();
        live = all.stream().filter(extent -> extent.liveBytes() > 0).toList();
        fileBytes = maps.getFileStore().size();
    }

    long liveBytes() {
        return live.stream().mapToLong(Extent::liveBytes).sum();
    }

    /** Inside live chunks. */
    long deadBytes() {
        return live.stream().mapToLong(Extent::deadBytes).sum();
    }

    /** Outside live chunks. */
    long freeBytes() {
        return fileBytes - live.stream().mapToLong(Extent::length).sum();
    }

    /** Where the last live chunk ends. */
    long liveEnd() {
        return live.isEmpty() ? FIRST_POSITION : live.getLast().end();
    }

    /** The length of the widest gap before the last live chunk. */
    long widestInnerGap() {
        return gaps().stream()
                .filter(gap -> gap.position() < liveEnd())
                .mapToLong(Gap::length)
                .max()
                .orElse(0);
    }

    List<Gap> gaps() {
        List<Gap> gaps = new ArrayList<>();
        long position = FIRST_POSITION;
        for (Extent extent : all) {
            gaps.add(new Gap(position, extent.position() - position));
            position = extent.end();
        }
        gaps.add(new Gap(position, fileBytes - position));
        gaps.removeIf(gap -> gap.length() <= 0);
        return gaps;
    }

    /** H2 counts each page at a length that it rounds up. */
    private static Extent extentOf(Chunk<?> chunk) {
        long length = (long) chunk.len * H2Journal.BLOCK_BYTES;
        long counted = chunk.maxLenLive;
        return new Extent(chunk, chunk.block * H2Journal.BLOCK_BYTES, length, Math.min(counted, (long)
                Math.ceil((double) length * counted / Math.max(1, chunk.maxLen))));
    }
}
