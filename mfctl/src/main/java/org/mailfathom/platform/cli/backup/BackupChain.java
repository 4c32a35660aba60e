package org.mailfathom.platform.cli.backup;

import static java.util.Objects.requireNonNullElse;

import com.google.common.io.ByteSource;
import com.google.common.io.Closer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.ProgressReporter;

/** A backup, and the earlier ones that it builds on, back to a full one. */
public final class BackupChain {
    /** What a check found. {@code lostBlobs} were missing from the home when it was backed up. */
    record Contents(int backups, int blobs, int lostBlobs) {}

    private record Member(Path file, long sizeBytes, BackupManifest manifest) {}

    private interface BlobVisitor {
        void visit(long id, ByteSource bytes) throws IOException;
    }

    /** The newest is the first. */
    private final List<Member> members = new ArrayList<>();

    private final @Nullable BackupEncryption encryption;

    /** Finds every link, and reads only the start of each. It names one that is missing, foreign or of another size. */
    public BackupChain(Path newest, @Nullable BackupEncryption encryption) throws IOException {
        this.encryption = encryption;
        members.add(read(newest.toAbsolutePath().normalize()));
        while (members.getLast().manifest().earlier() instanceof BackupManifest.Link link) {
            members.add(follow(members.getLast().file(), link));
        }
    }

    Path file() {
        return members.getFirst().file();
    }

    BackupManifest manifest() {
        return members.getFirst().manifest();
    }

    /** When the full backup was made. */
    Instant begunAt() {
        return members.getLast().manifest().createdAt();
    }

    /** How a new backup in that directory refers to the newest one. */
    BackupManifest.Link linkFrom(Path directory) {
        if (!(manifest().id() instanceof String id)) {
            throw new CommandException(
                    file() + " is from a release before incremental backups. Make a full backup first.");
        }
        return new BackupManifest.Link(
                id,
                directory.relativize(file()).toString(),
                members.getFirst().sizeBytes(),
                manifest().createdAt());
    }

    /** The blobs that the newest backup's rows name, and that the chain holds. */
    long[] namedIds() throws IOException {
        try (ArchiveReader newest = ArchiveReader.open(file(), encryption)) {
            return newest.namedIds();
        }
    }

    /**
     * Reads every byte of every link, and checks that they hold each blob that the newest rows name.
     *
     * @param target gets the newest backup's files
     */
    Contents check(@Nullable Path target, ProgressReporter progress) throws IOException {
        return readAll(target, (id, bytes) -> {}, progress);
    }

    /** Leaves out the blobs that only earlier rows name, so that nothing comes back which was erased before the newest backup. */
    void copyBlobsTo(BlobStore store, ProgressReporter progress) throws IOException {
        if (manifest().hasBlobs()) {
            readAll(null, store::restore, progress);
        }
    }

    /** Merges the links, since a store takes blobs in the order of their ids. */
    private Contents readAll(@Nullable Path target, BlobVisitor visitor, ProgressReporter progress) throws IOException {
        long size = members.stream().mapToLong(Member::sizeBytes).sum();
        List<ArchiveReader> readers = new ArrayList<>();
        Runnable showProgress = () -> progress.show(
                readers.stream().mapToLong(ArchiveReader::position).sum(), size);
        var waiting = new PriorityQueue<>(Comparator.comparingLong(ArchiveReader::blobId));
        long[] named = new long[0];
        try (Closer closer = Closer.create()) {
            for (Member member : members) {
                boolean newest = readers.isEmpty();
                ArchiveReader reader = closer.register(ArchiveReader.open(member.file(), encryption));
                readers.add(reader);
                if (newest) {
                    named = reader.namedIds();
                }
                reader.readFiles(newest ? target : null, showProgress);
                if (reader.nextBlob()) {
                    waiting.add(reader);
                }
            }
            int found = 0;

            while (waiting.poll() instanceof ArchiveReader reader) {
                if (found < named.length && reader.blobId() == named[found]) {
                    found++;
                    visitor.visit(reader.blobId(), reader.blob());
                }
                if (reader.nextBlob()) {
                    waiting.add(reader);
                }
                showProgress.run();
            }
            if (found < named.length) {
                throw ArchiveReader.damaged(file());
            }
            return new Contents(
                    members.size(), found, requireNonNullElse(manifest().lostBlobs(), 0));
        }
    }

    private Member read(Path file) throws IOException {
        try (ArchiveReader reader = ArchiveReader.open(file, encryption)) {
            return new Member(file, Files.size(file), reader.manifest);
        }
    }

    /** Looks where the link was when the later backup was made, and then beside that one. */
    private Member follow(Path later, BackupManifest.Link link) throws IOException {
        Path recorded = later.resolveSibling(link.file()).normalize();
        Path file = Files.exists(recorded) ? recorded : later.resolveSibling(recorded.getFileName());
        String need = later + " builds on the backup of " + link.createdAt();
        if (!Files.isRegularFile(file)) {
            throw new CommandException(need + ", which is missing. Put it at " + file + ".");
        }
        Member earlier = read(file);
        if (!link.id().equals(earlier.manifest().id()) || members.contains(earlier)) {
            throw new CommandException(need + ", but " + file + " is another backup. Put the right one there.");
        }
        if (earlier.sizeBytes() != link.sizeBytes()) {
            throw ArchiveReader.damaged(file);
        }
        return earlier;
    }
}
