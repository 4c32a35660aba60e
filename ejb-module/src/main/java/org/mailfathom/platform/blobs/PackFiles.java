package org.mailfathom.platform.blobs;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.io.MoreFiles;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.database.DiskSpace;

/**
 * Keeps small blobs in append-only files, one for each group of ids. A process appends only to a pack that it has begun, so
 * nothing follows a torn record. Blobs are removed by writing their pack anew under the same name, which changes no id, and so
 * no row. Reads go on meanwhile, also in another process.
 */
final class PackFiles implements SmallBlobs {
    private static final String SEALED = ".pack";
    private static final String UNSEALED = ".open";
    private static final String REWRITTEN = ".new";
    private static final Pattern NAME = Pattern.compile("([0-9a-f]{12})(\\.pack|\\.open)");
    private static final int MAX_OPEN_PACKS = 512;

    /** A pack is rewritten for the space alone once one part in this many is dead. */
    private static final int DEAD_SHARE = 6;

    private final Path directory;
    private final DiskSpace disk;
    private final BlobIds ids = new BlobIds();
    private final LoadingCache<Long, PackReader> readers = CacheBuilder.newBuilder()
            .maximumSize(MAX_OPEN_PACKS)
            .<Long, PackReader>removalListener(removed -> IOUtils.closeWhileHandlingException(removed.getValue()))
            .build(new CacheLoader<>() {
                @Override
                public PackReader load(Long group) throws IOException {
                    return open(group);
                }
            });

    private volatile @Nullable PackWriter writer;

    PackFiles(Home home) {
        this.directory = home.blobs();
        this.disk = DiskSpace.of(home);
    }

    @Override
    public int maxStreamBytes() {
        return 1 << 20;
    }

    @Override
    public synchronized List<Long> write(List<byte[]> blobs, Consumer<List<Long>> beforeWriting) throws IOException {
        disk.requireRoom();
        List<Long> given = ids.newSmall(blobs);
        beforeWriting.accept(given);
        append(given, blobs);
        return given;
    }

    @Override
    public synchronized void restore(SortedMap<Long, byte[]> blobs) throws IOException {
        append(List.copyOf(blobs.keySet()), List.copyOf(blobs.values()));
        ids.endGroup();
    }

    @Override
    public Map<Long, byte[]> read(Collection<Long> wanted) throws IOException {
        Map<Long, byte[]> found = HashMap.newHashMap(wanted.size());
        for (long id : wanted) {
            int slot = BlobIds.slotOf(id);
            if (record(BlobIds.groupOf(id), slot) instanceof byte[] record && PackIndex.isIntact(record, slot)) {
                found.put(id, Arrays.copyOfRange(record, PackIndex.HEADER_BYTES, record.length));
            }
        }
        return found;
    }

    @Override
    public long[] ids() throws IOException {
        LongStream.Builder all = LongStream.builder();
        for (long group : groups()) {
            try (PackReader pack = open(group)) {
                IntStream.of(pack.index.slots()).forEach(slot -> all.add(BlobIds.of(group, slot)));
            }
        }
        return all.build().toArray();
    }

    @Override
    public void remove(long[] dead, boolean thorough) throws IOException {
        for (long group : groups()) {
            IntPredicate isDead = slot -> Arrays.binarySearch(dead, BlobIds.of(group, slot)) >= 0;
            boolean due;
            try (PackReader pack = open(group)) {
                due = isDueForRewrite(group, pack.index, isDead, thorough);
            }
            if (due) {
                rewrite(group, isDead);
            }
        }
    }

    @Override
    public synchronized void close() throws IOException {
        try {
            seal();
        } finally {
            ids.endGroup();
            readers.invalidateAll();
        }
    }

    private void append(List<Long> given, List<byte[]> blobs) throws IOException {
        try {
            for (int i = 0; i < given.size(); i++) {
                int slot = BlobIds.slotOf(given.get(i));
                writerOf(BlobIds.groupOf(given.get(i))).append(slot, PackIndex.recordOf(slot, blobs.get(i)));
            }
            if (writer instanceof PackWriter current) {
                current.makeDurable();
            }
        } catch (IOException | RuntimeException | VirtualMachineError e) {
            abandon();
            throw e;
        }
    }

    private PackWriter writerOf(long group) throws IOException {
        if (writer instanceof PackWriter current && current.group == group) {
            return current;
        }
        seal();
        var begun = new PackWriter(group, fileOf(group, UNSEALED));
        writer = begun;

        return begun;
    }

    private void seal() throws IOException {
        if (writer instanceof PackWriter current) {
            try {
                current.sealAs(fileOf(current.group, SEALED));
            } catch (IOException e) {
                abandon();
                throw e;
            }
            writer = null;
        }
    }

    /** After a failed write, the pack's end is unknown. The next sweep seals it. */
    private void abandon() {
        ids.endGroup();
        if (writer instanceof PackWriter failed) {
            writer = null;
            IOUtils.closeWhileHandlingException(failed);
            readers.invalidate(failed.group);
        }
    }

    private synchronized boolean isDueForRewrite(long group, PackIndex index, IntPredicate isDead, boolean thorough)
            throws IOException {
        long bytes = IntStream.of(index.slots()).mapToLong(index::sizeOf).sum();
        long deadBytes = IntStream.of(index.slots())
                .filter(isDead)
                .mapToLong(index::sizeOf)
                .sum();
        boolean due = deadBytes > (thorough ? 0 : bytes / DEAD_SHARE);
        if (writer instanceof PackWriter current && current.group == group) {
            if (due) {
                ids.endGroup();
                seal();
            }
            return due;
        }
        return due || Files.exists(fileOf(group, UNSEALED)) || Files.exists(fileOf(group, REWRITTEN));
    }

    private void rewrite(long group, IntPredicate isDead) throws IOException {
        Path rewritten = fileOf(group, REWRITTEN);
        Files.deleteIfExists(rewritten);
        try (PackReader old = open(group)) {
            int[] kept = IntStream.of(old.index.slots()).filter(isDead.negate()).toArray();
            if (kept.length == 0) {
                Files.deleteIfExists(fileOf(group, UNSEALED));
                Files.deleteIfExists(fileOf(group, SEALED));
            } else {
                try (var copy = new PackWriter(group, rewritten)) {
                    for (int slot : kept) {
                        copy.append(slot, requireNonNull(old.record(slot)));
                    }
                    copy.sealAs(fileOf(group, SEALED));
                } finally {
                    Files.deleteIfExists(rewritten);
                }
                Files.deleteIfExists(fileOf(group, UNSEALED));
            }
        }
        readers.invalidate(group);
    }

    /** A reader may be closed under this call, or predate the record, if another process is appending to its pack. */
    private byte @Nullable [] record(long group, int slot) throws IOException {
        for (boolean reopened = false; reader(group) instanceof PackReader pack; ) {
            try {
                byte[] record = pack.record(slot);
                if (record != null || pack.sealed || reopened) {
                    return record;
                }
                reopened = true;
            } catch (ClosedChannelException replaced) {
                // The next turn opens the pack again.
            }
            readers.asMap().remove(group, pack);
        }
        return null;
    }

    private @Nullable PackReader reader(long group) throws IOException {
        try {
            return readers.get(group);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof NoSuchFileException) {
                return null;
            }
            throw new IOException(e.getCause());
        }
    }

    /** The pack may be sealed between two tries, and so the first name is tried again. */
    private PackReader open(long group) throws IOException {
        for (String suffix : List.of(SEALED, UNSEALED, SEALED)) {
            Path file = fileOf(group, suffix);
            boolean sealed = suffix.equals(SEALED);
            try {
                return new PackReader(
                        file,
                        sealed,
                        !sealed && writer instanceof PackWriter current && current.group == group
                                ? current.index
                                : null);
            } catch (FileNotFoundException e) {
                // The same exception stands for a refused permission, or for too many open files.
                if (!Files.notExists(file)) {
                    return new PackReader(file, sealed, null);
                }
            }
        }
        throw new NoSuchFileException(fileOf(group, SEALED).toString());
    }

    private List<Long> groups() throws IOException {
        return Files.notExists(directory)
                ? List.of()
                : MoreFiles.listFiles(directory).stream()
                        .map(file -> NAME.matcher(String.valueOf(file.getFileName())))
                        .filter(Matcher::matches)
                        .map(name -> HexFormat.fromHexDigitsToLong(name.group(1)))
                        .distinct()
                        .toList();
    }

    private Path fileOf(long group, String suffix) {
        return directory.resolve(HexFormat.of().toHexDigits(group, 12) + suffix);
    }
}
