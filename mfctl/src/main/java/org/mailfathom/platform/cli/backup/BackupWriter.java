package org.mailfathom.platform.cli.backup;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.blobs.BlobColumns;
import org.mailfathom.platform.blobs.BlobIds;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.ProgressReporter;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.database.BackupLock;
import org.mailfathom.platform.database.DirectDatabase;
import org.mailfathom.platform.database.ServerKey;

/**
 * Writes a home as one archive: a snapshot of its rows and files, and the blobs that those rows name.
 *
 * @param archiveFile the file being written, which is in the directory of the finished one
 * @param earlier the chain to build on, whose blobs are left out; null for a full backup
 * @param allowsLostBlobs whether a blob that the home has lost is noted, and is no failure
 */
public record BackupWriter(
        Home home,
        Path archiveFile,
        @Nullable BackupChain earlier,
        boolean allowsLostBlobs,
        ProgressReporter progress) {
    /** What the archive itself holds. */
    public record Contents(int blobs, int lostBlobs) {}

    private interface BlobVisitor {
        void visit(long id, InputStream blob) throws IOException;
    }

    private static final Duration LOCK_TIMEOUT = Duration.ofMinutes(10);
    private static final int BLOBS_AT_ONCE = 64;

    /** For the progress bar, since a blob's size is not known until it is read. */
    private static final int USUAL_BLOB_BYTES = 4_000;

    public Contents write(OutputStream out, @Nullable BackupEncryption encryption) throws IOException, SQLException {
        BackupManifest.Link link = earlier == null ? null : earlier.linkFrom(requireNonNull(archiveFile.getParent()));
        Closeable alone = BackupLock.take(home, SettingsFile.databaseOf(home), LOCK_TIMEOUT)
                .orElseThrow(
                        () -> new CommandException(
                                "Another backup, or a compaction, has been running for 10 minutes. Try again when it has ended."));
        try (alone;
                HomeDatabaseAccess access = HomeDatabaseAccess.open(home);
                var snapshot = new HomeSnapshot(home, access.isServed(), archiveFile)) {
            // The index is rebuilt after a restore. An earlier one would not do, since it may hold what has been erased
            // since.
            boolean withIndex = earlier == null;
            snapshot.take(withIndex, progress);
            long[] named = new long[0];
            String identity = null;
            if (snapshot.hasRows()) {
                try (DirectDatabase rows = snapshot.openRows()) {
                    named = BlobColumns.namedIds(rows);
                    identity = ServerKey.identityIfMade(rows).orElse(null);
                }
            }
            long[] wanted = lackingOf(named, identity);
            // A lost blob is not listed, so that the next backup looks for it again.
            long[] lost = allowsLostBlobs ? readBlobs(wanted, snapshot, (id, blob) -> {}) : new long[0];
            long[] lacking = without(wanted, lost);
            Map<String, Path> files = snapshot.files(withIndex);
            var done = new AtomicLong();
            long expected = (long) lacking.length * USUAL_BLOB_BYTES
                    + files.values().stream()
                            .mapToLong(file -> file.toFile().length())
                            .sum();
            try (var archive = new ArchiveWriter(
                    encryption == null ? out : encryption.encrypt(out),
                    BackupManifest.now(identity, link, lost.length),
                    without(named, lost),
                    bytes -> progress.show(done.addAndGet(bytes), expected))) {
                addFiles(archive, files, snapshot);
                long[] missing = readBlobs(lacking, snapshot, archive::addBlob);
                if (missing.length > 0) {
                    throw new CommandException(
                            missing.length + " blobs that rows name are missing or damaged, such as "
                                    + Long.toHexString(missing[0])
                                    + ". Nothing was written. Check the disk, and storage.s3. If they are lost for good, give --allow-lost-blobs.");
                }
                archive.finish();
                progress.show(done.get(), done.get());
                return new Contents(lacking.length, lost.length);
            }
        }
    }

    private long[] lackingOf(long[] named, @Nullable String identity) throws IOException {
        if (earlier == null) {
            return named;
        }
        if (earlier.manifest().home() instanceof String other && !other.equals(identity)) {
            throw new CommandException(earlier.file()
                    + " is a backup of another home. Keep each home's backups in a directory of their own.");
        }
        return without(named, earlier.namedIds());
    }

    private static long[] without(long[] ids, long[] sorted) {
        return LongStream.of(ids)
                .filter(id -> Arrays.binarySearch(sorted, id) < 0)
                .toArray();
    }

    private static void addFiles(ArchiveWriter archive, Map<String, Path> files, HomeSnapshot snapshot)
            throws IOException {
        for (var file : files.entrySet()) {
            try (SeekableByteChannel channel = Files.newByteChannel(file.getValue())) {
                archive.addFile(file.getKey(), Channels.newInputStream(channel), channel.size());
            } catch (NoSuchFileException gone) {
                if (!snapshot.mayVanish(file.getValue())) {
                    throw gone;
                }
            }
        }
    }

    /** Returns the ids of those that are lost. */
    private long[] readBlobs(long[] ids, HomeSnapshot snapshot, BlobVisitor visitor) throws IOException, SQLException {
        if (ids.length == 0) {
            return ids;
        }
        LongStream.Builder lost = LongStream.builder();
        try (DirectDatabase database = snapshot.openForBlobs();
                BlobStore store = BlobStore.ofHome(home, database)) {
            for (List<Long> some : Lists.partition(Longs.asList(ids), BLOBS_AT_ONCE)) {
                Map<Long, byte[]> small = store.readAll(
                        some.stream().filter(id -> !BlobIds.isLarge(id)).toList());
                for (long id : some) {
                    try (InputStream blob = small.get(id) instanceof byte[] bytes
                            ? new ByteArrayInputStream(bytes)
                            : store.source(id).openStream()) {
                        visitor.visit(id, blob);
                    } catch (NoSuchFileException missing) {
                        lost.add(id);
                    }
                }
            }
        }
        return lost.build().toArray();
    }
}
