package org.mailfathom.search;

import static java.util.Objects.requireNonNull;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.logging.Logger;
import org.apache.lucene.index.ConcurrentMergeScheduler;
import org.apache.lucene.index.IndexCommit;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.KeepOnlyLastCommitDeletionPolicy;
import org.apache.lucene.index.SnapshotDeletionPolicy;
import org.apache.lucene.index.TieredMergePolicy;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.SearcherManager;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import org.mailfathom.config.Settings;
import org.mailfathom.database.Database;
import org.mailfathom.database.ServerKey;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Directories;

/** The Lucene index in the home. It holds nothing that the database does not, and may be deleted while stopped. */
@Component
public final class MailIndex {
    private static final Logger LOG = Logger.getLogger(MailIndex.class.getName());

    interface Reader<T> {
        T read(IndexSearcher searcher) throws IOException;
    }

    interface Change {
        IndexProgress apply(IndexWriter writer, IndexProgress before) throws IOException;
    }

    private record Opened(Directory directory, IndexWriter writer, SearcherManager searchers) {}

    final Withdrawals withdrawals = new Withdrawals();
    private final Path path;
    private final Database database;
    private final ServerKey serverKey;
    private volatile @Nullable Opened opened;

    /** Of what a search sees. */
    private volatile IndexProgress progress = IndexProgress.of(Map.of());

    /** Of what the writer has taken in, which may be ahead of that. */
    private volatile IndexProgress written = progress;

    @Inject
    public MailIndex(Settings settings, Database database, ServerKey serverKey) {
        this.path = settings.home().index();
        this.database = database;
        this.serverKey = serverKey;
    }

    /** Opens the index. One that is missing, damaged or not this database's starts empty, with a rebuild due. */
    public synchronized void open() throws IOException {

        // Searches go on in the one before until this is ready.
        Opened before = opened;
        if (before != null) {
            before.writer().rollback();
        }
        Map<String, Long> revisions = new HashMap<>();
        database.run(transaction -> transaction.forEach(
                "select id, revision from account", row -> revisions.put(row.getString(1), row.getLong(2))));
        String source = EmailDocument.FORMAT + " " + serverKey.databaseIdentity();
        Optional<IndexProgress> usable = committedProgress()
                .filter(found -> found.source().equals(source))
                // An index that is ahead has outlived a database that was put back to an earlier state.
                .filter(found -> found.revisions().entrySet().stream()
                        .allMatch(at -> at.getValue() <= revisions.getOrDefault(at.getKey(), 0L)));
        if (usable.isEmpty()) {
            Directories.delete(path);
        }
        boolean anyMail = revisions.values().stream().anyMatch(revision -> revision > 0);
        Directory directory = FSDirectory.open(path);
        var writer = new IndexWriter(
                directory,
                new IndexWriterConfig(new WordAnalyzer())
                        .setCommitOnClose(false)
                        .setMergePolicy(new TieredMergePolicy().setForceMergeDeletesPctAllowed(0))
                        .setIndexDeletionPolicy(new SnapshotDeletionPolicy(new KeepOnlyLastCommitDeletionPolicy()))
                        .setRAMBufferSizeMB(32));
        progress = usable.orElse(
                new IndexProgress(source, revisions, anyMail ? OptionalLong.of(Long.MAX_VALUE) : OptionalLong.empty()));
        written = progress;
        opened = new Opened(directory, writer, new SearcherManager(writer, null));
        if (before != null) {
            IOUtils.close(before.searchers(), before.directory());
        }
        if (usable.isEmpty()) {
            writer.setLiveCommitData(progress.commitData().entrySet());
            writer.commit();
        }
    }

    private Optional<IndexProgress> committedProgress() {
        try {
            return IndexFiles.inspect(path).map(IndexFiles::progress);
        } catch (IOException | RuntimeException damaged) {
            LOG.warning("The index cannot be read, and is built anew: "
                    + damaged.getClass().getSimpleName());
            return Optional.empty();
        }
    }

    IndexProgress progress() {
        return progress;
    }

    public boolean isRebuilding() {
        return progress.rebuildBelow().isPresent();
    }

    <T> T read(Reader<T> reader) {
        SearcherManager searchers = opened().searchers();
        try {
            IndexSearcher searcher = searchers.acquire();
            try {
                return reader.read(searcher);
            } finally {
                searchers.release(searcher);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One change at a time, its reading of the database included: an older reading never overwrites a newer one. */
    synchronized void change(Change change) throws IOException {
        write(change);
        show();
    }

    /** The same, but searches may not see it until the next change or {@link #show}. */
    synchronized void write(Change change) throws IOException {
        if (opened != null && !opened().writer().isOpen()) {
            // Lucene gives a writer up after a fault such as a full disk. The last commit is whole.
            open();
        }
        IndexProgress before = written;
        IndexProgress after = change.apply(opened().writer(), before);
        if (!after.equals(before)) {
            opened().writer().setLiveCommitData(after.commitData().entrySet());
            written = after;
        }
    }

    boolean hasUnshown() {
        return !written.equals(progress);
    }

    synchronized void show() throws IOException {
        // A writer that was given up is replaced by the next change, and with it what it had taken in.
        if (hasUnshown() && opened().writer().isOpen()) {
            refresh();
            progress = written;
        }
    }

    /** Lets searches see a change that left the progress as it was. */
    void refresh() throws IOException {
        opened().searchers().maybeRefreshBlocking();
    }

    synchronized void commit() throws IOException {
        if (opened().writer().hasUncommittedChanges()) {
            opened().writer().commit();
        }
    }

    /** Rewrites each segment that holds a deleted document, whose words would else stay in its files and its statistics. */
    void expunge() throws IOException {
        IndexWriter writer = opened().writer();
        var merges = (ConcurrentMergeScheduler) writer.getConfig().getMergeScheduler();
        commit();
        // A merge that began before a deletion carries the document along, and one under way is not forced.
        merges.sync();
        writer.forceMergeDeletes(true);
        merges.sync();
        commit();
        refresh();
        writer.deleteUnusedFiles();
    }

    /** Copies the index as it is now. It goes on changing meanwhile. */
    public void copyTo(Path target) throws IOException {
        IndexWriter writer = opened().writer();
        var snapshots = (SnapshotDeletionPolicy) writer.getConfig().getIndexDeletionPolicy();
        commit();
        IndexCommit kept = snapshots.snapshot();
        try {
            Files.createDirectories(target);
            for (String name : kept.getFileNames()) {
                Files.copy(path.resolve(name), target.resolve(name));
            }
        } finally {
            snapshots.release(kept);
        }
    }

    public synchronized void close() throws IOException {

        try {
            if (opened != null && opened().writer().isOpen()) {
                commit();
            }
        } finally {
            closeWithoutCommit();
        }
    }

    private void closeWithoutCommit() throws IOException {
        Opened closing = opened;
        opened = null;
        if (closing != null) {
            IOUtils.close(closing.searchers(), closing.writer(), closing.directory());
        }
    }

    private Opened opened() {
        return requireNonNull(opened, "The index is not open");
    }
}
