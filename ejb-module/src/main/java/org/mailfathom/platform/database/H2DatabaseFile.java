package org.mailfathom.platform.database;

import static java.util.Objects.requireNonNull;

import jakarta.persistence.PersistenceException;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbcx.JdbcDataSource;
import org.h2.mvstore.MVStore;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.Home;

/**
 * A home's H2 file, as this process has it open. A write that fails closes it under the pool's connections, and each
 * {@link ReopeningH2Connection} then opens it again.
 */
public final class H2DatabaseFile {
    /** The container makes its data sources itself, so they cannot be handed this. */
    private static final Map<Home, H2DatabaseFile> BY_HOME = new ConcurrentHashMap<>();

    /**
     * The trace file would hold statements with their values, which are users' text. H2's short compaction at a close can free
     * chunks that its last commit still lists. The cache and the write delay are set by {@link H2Store}, since H2 applies these
     * options again for each connection, and empties its cache when it is told the size.
     */
    private static final String OPTIONS =
            ";MAX_COMPACT_TIME=0;TRACE_LEVEL_FILE=0;DB_CLOSE_ON_EXIT=FALSE;COMPRESS=TRUE;LOCK_TIMEOUT=30000;QUERY_CACHE_SIZE=64";

    /** A connection of H2's own, which keeps the file open, with what belongs to that opening. */
    record Session(JdbcConnection connection, H2Shrinker shrinker) implements AutoCloseable {
        H2Store store() {
            return shrinker.store;
        }

        boolean isClosed() throws SQLException {
            return connection.isClosed() || store().maps.isClosed();
        }

        boolean hasChanges() {
            return connection.getSession().hasPendingTransaction();
        }

        @Override
        public void close() throws SQLException {
            if (!isClosed()) {
                connection.close();
            }
        }
    }

    final DiskSpace disk;

    private final Home home;

    /** Held by a copy, and by a compaction. */
    private final Lock maintenance = new ReentrantLock();

    /** Null while the file is closed. */
    private final AtomicReference<@Nullable H2Shrinker> shrinker = new AtomicReference<>();

    private WeakReference<org.h2.engine.@Nullable Database> opened = new WeakReference<>(null);

    private int opening;

    private H2DatabaseFile(Home home) {
        this.home = home;
        this.disk = new DiskSpace(home);
    }

    public static H2DatabaseFile of(Home home) {
        return BY_HOME.computeIfAbsent(home, H2DatabaseFile::new);
    }

    /** While it is open, and after a kill, its newest writes are in the journal beside it. Copy it with {@link #copyFileTo}. */
    public Path path() {
        return home.database().resolve("mail.mv.db");
    }

    /** With the journal. */
    public long sizeBytes() {
        return path().toFile().length()
                + H2JournalFilePath.journalOf(path()).toFile().length();
    }

    /** Writes a new file that needs no journal, and has every commit so far. Others go on writing meanwhile. */
    public void copyFileTo(Path copy) throws SQLException, IOException {
        Files.createDirectories(requireNonNull(copy.toAbsolutePath().getParent()));
        maintenance.lock();
        try (Session session = connect();
                FileChannel out = FileChannel.open(copy, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            session.store().copyTo(out);
        } finally {
            maintenance.unlock();
        }
    }

    /**
     * Gives a little unused space back, if the file is open and has much, and says whether there may be more.
     *
     * @param idle whether the cores are free, in which case less is enough
     */
    public boolean shrink(boolean idle) {
        return shrinker.get() instanceof H2Shrinker open && open.step(idle);
    }

    /**
     * Writes every row to a new place, and removes the bytes of all that was deleted before the call. Others go on reading and
     * writing. Returns false, with the work unfinished, if a copy or a long transaction is under way.
     */
    public boolean compact() throws SQLException, IOException {
        if (!maintenance.tryLock()) {
            return false;
        }
        try (Session session = connect()) {
            return new H2Eraser(session.shrinker()).erase();
        } finally {
            maintenance.unlock();
        }
    }

    /** Puts every commit so far on the disk. */
    void flush() {
        try {
            if (shrinker.get() instanceof H2Shrinker open) {
                // The caller may have seen the rows of a commit that has yet to be sealed.
                open.store.awaitCommitUnderWay();
                open.store.journal.sync();
            } else {
                // A failed write has closed it, and may have left commits in the journal.
                try (Session session = connect()) {
                    session.store().journal.sync();
                }
            }
        } catch (IOException | SQLException e) {
            throw new PersistenceException("Putting the database on the disk failed", e);
        }
    }

    /** See {@link H2Store#inOnePiece}. */
    void inOnePiece(Runnable work) throws SQLException {
        try (Session session = connect()) {
            session.store().inOnePiece(work);
        }
    }

    synchronized Session connect() throws SQLException {
        // After a write that failed, H2 would go on handing out the database whose file it has closed.
        if (opened.get() instanceof org.h2.engine.Database last
                && last.getStore().getMvStore().isClosed()) {
            if (!last.isClosing()) {
                last.shutdownImmediately();
            }
            opened.clear();
            opening++;
        }
        // Without this, H2 would begin with a thread that compacts in its own way.
        JdbcConnection connection = connect(shrinker.get() == null ? ";WRITE_DELAY=0" : "");
        org.h2.engine.Database database = ((SessionLocal) connection.getSession()).getDatabase();
        opened = new WeakReference<>(database);
        MVStore maps = database.getStore().getMvStore();
        if (shrinker.get() instanceof H2Shrinker open && open.store.maps.equals(maps)) {
            return new Session(connection, open);
        }
        var first = new H2Shrinker(new H2Store(database), disk);
        shrinker.set(first);
        first.store.journal.afterClose(() -> shrinker.compareAndSet(first, null));
        return new Session(connection, first);
    }

    /** Changes no byte of the file. Only where this process does not have it open. */
    synchronized Connection connectReadOnly() throws SQLException {
        return connect(";ACCESS_MODE_DATA=r;IFEXISTS=TRUE");
    }

    private JdbcConnection connect(String options) throws SQLException {
        var h2 = new JdbcDataSource();
        Optional<String> password = HomeEncryption.databasePassword(home);
        // The file's password, a space, and the user's, which is empty.
        password.ifPresent(ofTheFile -> h2.setPassword(ofTheFile + " "));
        h2.setURL("jdbc:h2:" + H2JournalFilePath.nameOf(path(), opening) + OPTIONS
                + (password.isPresent() ? ";CIPHER=AES" : "") + options);
        return (JdbcConnection) h2.getConnection();
    }
}
