package org.mailfathom.platform.database;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.h2.engine.SessionLocal;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStore;
import org.h2.schema.Sequence;

/** One opening of H2's file: its store and its journal, and the rules by which every commit is whole after a crash. */
final class H2Store {
    /** Work that may fail with that exception. */
    interface Work<E extends Exception> {
        void run() throws E;
    }

    private static final int CACHE_KILOBYTES = 32 * 1024;

    final MVStore maps;
    final H2Journal journal;

    private final org.h2.engine.Database database;

    /** H2 commits its own changes in this session. Its lock is held for the end of every other transaction too. */
    private final SessionLocal committing;

    private final Map<Sequence, Long> storedMargins = new WeakHashMap<>();
    private volatile boolean inOnePiece;

    /** Before any second connection uses the store. */
    H2Store(org.h2.engine.Database database) {
        this.database = database;
        this.committing = database.getSystemSession();
        this.maps = database.getStore().getMvStore();
        this.journal = H2Internals.journalOf(maps);
        // H2 writes its header, and the journal its seal, after a chunk that finds this key. It would otherwise skip
        // most.
        journal.afterEachDataWrite(() -> maps.getStoreHeader().put("clean", 0));
        maps.setRetentionTime(0);
        // With a write delay, a killed process loses acknowledged commits.
        maps.setAutoCommitDelay(0);
        maps.setCacheSize(CACHE_KILOBYTES);
        database.getMainSchema()
                .getAllSequences()
                .forEach(sequence -> storedMargins.put(sequence, H2Internals.marginOf(sequence)));
        H2Internals.replaceMaps(maps, H2UndoLogsLast::new);
    }

    /**
     * Ends a transaction that has changes. H2 marks its rows one by one, so whatever another thread stores meanwhile has only a
     * part of them. Nothing is sealed until the end, and transactions end one at a time, so that each is sealed when it returns.
     */
    <E extends Exception> void endTransaction(Work<E> end) throws E {

        committing.lock();
        try {
            journal.hold();
            try {
                keepingPages(() -> {
                    storeSequences();
                    end.run();
                });
            } finally {
                // This fails if the file has been closed, in which case H2 itself would let a commit pass.
                betweenCommits(journal::release);
            }
        } finally {
            committing.unlock();
        }
    }

    /**
     * H2 stores a margin for each sequence, up to which it hands out values. While one thread is on its way to store a new margin,
     * others already get values beyond the old one. If they committed those first, a crash would hand them out again.
     */
    private void storeSequences() {
        for (Sequence sequence : database.getMainSchema().getAllSequences()) {
            long margin = H2Internals.marginOf(sequence);
            if (storedMargins.getOrDefault(sequence, margin - 1) != margin && sequence.isValid()) {
                sequence.flush(null);
                storedMargins.put(sequence, margin);
            }
        }
    }

    /** After a crash the file has all that was committed during the work, on any connection, or none of it. So it has after a failure. */
    void inOnePiece(Runnable work) {
        commit();
        journal.hold();
        inOnePiece = true;
        try {
            // H2 then writes no chunk for each statement, and starts no thread to write later.
            maps.setAutoCommitDelay(-1);
            work.run();
            maps.setAutoCommitDelay(0);
            commit();
        } catch (RuntimeException | Error e) {
            journal.abandon();
            maps.closeImmediately();
            throw e;
        } finally {
            inOnePiece = false;
        }
        betweenCommits(journal::release);
        checkpoint(0);
    }

    /** The journal then keeps every write, so moving pages would only lengthen it. */
    boolean isInOnePiece() {
        return inOnePiece;
    }

    @SuppressWarnings("LockNotBeforeTry") // nothing runs under the lock
    void awaitCommitUnderWay() {
        committing.lock();
        committing.unlock();
    }

    /** Writes a chunk, even if no row has changed. Only then does H2 count dead pages, and free dead chunks. */
    void commit() {
        endTransaction(() -> {
            maps.setStoreVersion(maps.getStoreVersion());
            maps.commit();
        });
    }

    /** No page that is live at the beginning of the work is overwritten before its end. */
    <E extends Exception> void keepingPages(Work<E> work) throws E {
        MVStore.TxCounter version = maps.registerVersionUsage();
        try {
            work.run();
        } finally {
            maps.deregisterVersionUsage(version);
        }
    }

    /** Runs short work while no chunk is being written or freed. If it fails, H2 closes the file. */
    void betweenCommits(Work<IOException> work) {
        maps.executeFilestoreOperation(() -> {
            try {
                work.run();
            } catch (IOException e) {
                throw DataUtils.newMVStoreException(DataUtils.ERROR_WRITING_FAILED, "Writing the journal failed", e);
            }
        });
    }

    /** The journal grows meanwhile, since the file must stay as it is. */
    void copyTo(FileChannel copy) throws IOException {
        commit();
        if (!checkpoint(Long.MAX_VALUE)) {
            throw new IOException("The database cannot be copied while its schema is being changed");
        }
        journal.beginCopy();
        try {
            journal.copyFileTo(copy);
        } finally {
            journal.endCopy();
        }
    }

    /** Brings the file up to date with every commit so far, and says whether it could. See {@link H2Journal#checkpoint}. */
    boolean checkpoint(long keptJournalBytes) {
        var done = new AtomicBoolean();
        committing.lock();
        try {
            betweenCommits(() -> done.set(journal.checkpoint(keptJournalBytes)));
        } finally {
            committing.unlock();
        }
        return done.get();
    }
}
