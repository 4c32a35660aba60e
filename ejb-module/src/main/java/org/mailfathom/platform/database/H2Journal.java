package org.mailfathom.platform.database;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.zip.CRC32C;
import org.apache.lucene.util.IOUtils;
import org.h2.store.fs.FileBaseDefault;
import org.jspecify.annotations.Nullable;

/**
 * H2's file, behind a write-ahead journal. After a kill or a power cut, H2 finds the file exactly as it was at a <em>seal</em>,
 * which follows each write of H2's header. H2 can therefore use freed space again at once.
 *
 * <p>H2 alone cannot: it has no checksums, and after a crash it guesses its last chunk from what is left of the others.
 *
 * <p>Writes are appended to the journal, and read from there. A <em>checkpoint</em> puts the journal on the disk, copies it into
 * the file, puts the file on the disk, and begins the journal again. A clean close leaves no journal. The bytes mean nothing to
 * this class, so H2 may encrypt them.
 */
final class H2Journal extends FileBaseDefault {
    /** H2 writes only whole blocks. */
    static final int BLOCK_BYTES = 4096;

    private static final long MIN_CHECKPOINT_BYTES = 1 << 20;
    private static final long MAX_CHECKPOINT_BYTES = 16 << 20;

    /** It holds a copy of H2's header, with or without encryption. Chunks begin after it. */
    private static final long HEADER_BLOCK = 1;

    /** Opens a file with H2's mode, which is "r" or "rw". */
    interface Opener {
        FileChannel open(Path file, String mode) throws IOException;
    }

    private final Path journalPath;
    private final String mode;
    private final Opener opener;
    private final FileChannel file;

    /** For each block that is newer than the file, its offset in the journal. */
    private final Map<Long, Long> newerBlocks = new ConcurrentHashMap<>();

    /** Held alone only to forget those blocks, and to close. The channels would open themselves again if used after that. */
    private final ReadWriteLock reading = new ReentrantReadWriteLock();

    private final AtomicLong bytesWritten = new AtomicLong();
    private final Object syncing = new Object();

    private volatile @Nullable FileChannel journal;
    private volatile long size;

    /** Null until the first write after a checkpoint. */
    private @Nullable H2JournalRecords appending;

    private @Nullable H2JournalRecords records;
    private Runnable afterDataWrite = () -> {};
    private Runnable afterClose = () -> {};
    private boolean needsCheckpoint;
    private boolean shrunk;
    private boolean unsealed;
    private boolean endsInHeader = true;
    private volatile boolean abandoned;
    private int holds;
    private int copies;

    H2Journal(Path file, Path journal, String mode, Opener opener) throws IOException {
        this.journalPath = journal;
        this.mode = mode;
        this.opener = opener;
        this.file = opener.open(file, mode);
    }

    /** H2 locks before it reads, and the journal is its locker's alone. Only a close ends the lock, after the last checkpoint. */
    @Override
    public synchronized @Nullable FileLock tryLock(long position, long length, boolean shared) throws IOException {
        if (file.tryLock(position, length, shared) == null) {
            return null;
        }
        size = file.size();
        if (Files.exists(journalPath)) {
            recover();
        }
        return new FileLock(this, position, length, shared) {
            @Override
            public boolean isValid() {
                return isOpen();
            }

            @Override
            public void release() {}
        };
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    @SuppressWarnings(
            "UnsynchronizedOverridesSynchronized") // it uses no shared position, and readers must not wait for a write
    public int read(ByteBuffer into, long position) throws IOException {
        reading.readLock().lock();
        try {
            requireOpen();
            long wanted = Math.min(into.remaining(), size - position);
            if (wanted <= 0) {
                return into.hasRemaining() ? -1 : 0;
            }
            long first = position / BLOCK_BYTES;
            long within = position % BLOCK_BYTES;
            Long offset = newerBlocks.get(first);
            int blocks = runLength(first, offset, Math.ceilDiv(within + wanted, BLOCK_BYTES));
            ByteBuffer part = into.slice(into.position(), (int) Math.min(wanted, (long) blocks * BLOCK_BYTES - within));
            int count = offset == null
                    ? file.read(part, position)
                    : requireNonNull(journal).read(part, offset + within);
            into.position(into.position() + part.position());
            // After an interrupt, the channel counts only what its second attempt has read.
            return count < 0 ? count : part.position();
        } finally {
            reading.readLock().unlock();
        }
    }

    @Override
    public synchronized int write(ByteBuffer bytes, long position) throws IOException {
        int length = bytes.remaining();
        if (position % BLOCK_BYTES != 0 || length % BLOCK_BYTES != 0) {
            throw new IOException("H2 wrote a part of a block, which its journal cannot hold");
        }
        orAbandon(() -> {
            // Before a commit, and not after it, so that a failure here fails no commit that has been stored.
            long limit = Math.clamp(size / 16, MIN_CHECKPOINT_BYTES, MAX_CHECKPOINT_BYTES);
            if (journalBytes() > limit) {
                checkpoint(limit + limit / 2);
            }
            index(appender().append(position, bytes));
            size = Math.max(size, position + length);
            bytesWritten.addAndGet(length);
            unsealed = true;
            endsInHeader = position <= HEADER_BLOCK * BLOCK_BYTES;
            sealIfWhole();
        });
        if (!endsInHeader) {
            afterDataWrite.run();
        }
        return length;
    }

    @Override
    protected synchronized void implTruncate(long newSize) throws IOException {
        orAbandon(() -> {
            size = Math.min(size, newSize);
            shrunk = true;
            unsealed = true;
            sealIfWhole();
        });
    }

    /** H2 asks for this inside commits, to order its writes. The journal has already done that. See {@link #sync}. */
    @Override
    public void force(boolean metaData) {}

    /** Puts all that is sealed on the disk. Writing goes on meanwhile. */
    void sync() throws IOException {
        synchronized (syncing) {
            requireOpen();
            if (journal instanceof FileChannel open) {
                try {
                    open.force(false);
                } catch (IOException e) {
                    // The system may have dropped what it could not write, so a later sync would prove nothing.
                    abandon();
                    throw e;
                }
            }
        }
    }

    long bytesWritten() {
        return bytesWritten.get();
    }

    synchronized long journalBytes() {
        return appending == null ? 0 : appending.end();
    }

    /** Whether a checkpoint would give disk space back. */
    synchronized boolean isFileLongerThanNeeded() {
        return shrunk;
    }

    /** The action runs on the writing thread, after each write that is not H2's header. */
    synchronized void afterEachDataWrite(Runnable action) {
        afterDataWrite = action;
    }

    synchronized void afterClose(Runnable action) {
        afterClose = action;
    }

    /** Nothing is sealed until the matching {@link #release}, so a crash keeps all of the writes between them, or none. */
    synchronized void hold() {
        holds++;
    }

    synchronized void release() throws IOException {
        holds--;
        orAbandon(this::sealIfWhole);
    }

    /** Refuses all further writes. The next opening finds the last seal. */
    void abandon() {
        abandoned = true;
    }

    /**
     * Brings the file up to date, and cuts the journal to that length.
     *
     * @return false if there are unsealed writes, or a copy is being made
     */
    synchronized boolean checkpoint(long keptBytes) throws IOException {
        if (unsealed || copies > 0) {
            return false;
        }
        if (journal instanceof FileChannel open) {
            orAbandon(() -> {
                if (needsCheckpoint) {
                    copyIntoFile(open);
                }
                if (open.size() > keptBytes) {
                    open.truncate(keptBytes);
                }
            });
        }
        return true;
    }

    /** Keeps the file as the last checkpoint left it, until the matching {@link #endCopy}. */
    synchronized void beginCopy() {
        copies++;
    }

    /** Reads through the open channel, since closing another one would end this process's lock on the file. */
    void copyFileTo(FileChannel copy) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(H2JournalRecords.BUFFER_BYTES);
        for (long at = 0; readFile(buffer.clear(), at).hasRemaining(); at += buffer.limit()) {
            H2JournalRecords.write(copy, buffer, at);
        }
    }

    synchronized void endCopy() {
        copies--;
    }

    @Override
    protected synchronized void implCloseChannel() throws IOException {
        afterClose.run();
        FileChannel open = journal;
        synchronized (syncing) {
            reading.writeLock().lock();
            try (file;
                    open) {
                if (open != null && !isReadOnly() && !abandoned && checkpoint(Long.MAX_VALUE)) {
                    Files.delete(journalPath);
                }
            } finally {
                abandon();
                reading.writeLock().unlock();
            }
        }
    }

    private void requireOpen() throws ClosedChannelException {
        if (!isOpen()) {
            throw new ClosedChannelException();
        }
    }

    private ByteBuffer readFile(ByteBuffer into, long position) throws IOException {
        reading.readLock().lock();
        try {
            requireOpen();
            return H2JournalRecords.read(file, into, position);
        } finally {
            reading.readLock().unlock();
        }
    }

    private boolean isReadOnly() {
        return mode.equals("r");
    }

    /**
     * A journal belongs to a file that has the header which it began with, or, after a part of a checkpoint, the one that it ends
     * with. Any other is the remainder of a finished checkpoint, or its file has been replaced.
     */
    private void recover() throws IOException {
        H2JournalRecords.Sealed sealed = openJournal().readSealed().orElse(null);
        if (sealed == null) {
            return;
        }
        sealed.writes().forEach(this::index);
        int stamp = stampAt(file, HEADER_BLOCK * BLOCK_BYTES);
        if (stamp == sealed.stamp()
                || (newerBlocks.get(HEADER_BLOCK) instanceof Long last
                        && stamp == stampAt(requireNonNull(journal), last))) {
            size = sealed.size();
            needsCheckpoint = true;
        } else {
            newerBlocks.clear();
        }
    }

    private H2JournalRecords openJournal() throws IOException {
        if (records == null) {
            FileChannel opened = opener.open(journalPath, mode);
            journal = opened;
            records = new H2JournalRecords(opened);
            if (!isReadOnly()) {
                IOUtils.fsync(requireNonNull(journalPath.toAbsolutePath().getParent()), true);
            }
        }
        return records;
    }

    private H2JournalRecords appender() throws IOException {
        if (appending == null) {
            // Starting again voids the records that a crash has left, so the file must have them first.
            if (needsCheckpoint) {
                copyIntoFile(requireNonNull(journal));
            }
            H2JournalRecords started = openJournal();
            started.start(stampAt(file, HEADER_BLOCK * BLOCK_BYTES));
            appending = started;
            needsCheckpoint = true;
        }
        return appending;
    }

    private void sealIfWhole() throws IOException {
        if (unsealed && endsInHeader && holds == 0) {
            appender().seal(size);
            unsealed = false;
        }
    }

    private void index(H2JournalRecords.Write write) {
        for (long at = 0; at < write.length(); at += BLOCK_BYTES) {
            newerBlocks.put((write.position() + at) / BLOCK_BYTES, write.offset() + at);
        }
    }

    private void copyIntoFile(FileChannel from) throws IOException {
        from.force(false);
        ByteBuffer buffer = ByteBuffer.allocate(H2JournalRecords.BUFFER_BYTES);
        long next = 0;
        for (long block : new TreeSet<>(newerBlocks.keySet()).headSet(size / BLOCK_BYTES)) {
            if (block >= next) {
                long offset = requireNonNull(newerBlocks.get(block));
                int blocks = runLength(block, offset, size / BLOCK_BYTES - block);
                H2JournalRecords.read(from, buffer.clear().limit(blocks * BLOCK_BYTES), offset);
                H2JournalRecords.write(file, buffer, block * BLOCK_BYTES);
                next = block + blocks;
            }
        }
        file.truncate(size);
        file.force(false);
        reading.writeLock().lock();
        try {
            newerBlocks.clear();
        } finally {
            reading.writeLock().unlock();
        }
        appending = null;
        needsCheckpoint = false;
        shrunk = false;
    }

    /** How many blocks from the first lie in a row: in the journal from that offset, or, with no offset, in the file. */
    private int runLength(long first, @Nullable Long offset, long limit) {
        int count = 1;
        while (count < Math.min(limit, H2JournalRecords.BUFFER_BYTES / BLOCK_BYTES)
                && Objects.equals(
                        newerBlocks.get(first + count), offset == null ? null : offset + (long) count * BLOCK_BYTES)) {
            count++;
        }
        return count;
    }

    private static int stampAt(FileChannel channel, long position) throws IOException {
        ByteBuffer block = H2JournalRecords.read(channel, ByteBuffer.allocate(BLOCK_BYTES), position);
        var checksum = new CRC32C();
        checksum.update(block.clear());
        return (int) checksum.getValue();
    }

    private interface Change {
        void make() throws IOException;
    }

    /** After a change that failed halfway, only a new opening knows what the files hold. */
    private void orAbandon(Change change) throws IOException {
        if (abandoned) {
            throw new IOException("The database takes no write after one that has failed, until it is opened again");
        }
        try {
            change.make();
        } catch (IOException | RuntimeException | Error e) {
            abandoned = true;
            throw e;
        }
    }
}
