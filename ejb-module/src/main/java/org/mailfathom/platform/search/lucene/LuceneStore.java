package org.mailfathom.platform.search.lucene;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Logger;
import org.apache.lucene.index.ConcurrentMergeScheduler;
import org.apache.lucene.index.IndexCommit;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.KeepOnlyLastCommitDeletionPolicy;
import org.apache.lucene.index.MergePolicy;
import org.apache.lucene.index.SnapshotDeletionPolicy;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.SearcherManager;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.NRTCachingDirectory;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.ServerKey;
import org.mailfathom.platform.encryption.Encryption;
import org.mailfathom.platform.search.index.IndexDefinition;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.IndexProgress;
import org.mailfathom.platform.search.index.IndexStore;
import org.mailfathom.platform.search.opensearch.OpenSearchIndexRepository;

/** Keeps an index as Lucene's files in the home. It takes one change at a time, and commits its progress with them. */
public final class LuceneStore implements IndexStore {
    private static final Logger LOG = Logger.getLogger(LuceneStore.class.getName());

    private static final int MAX_CACHED_SEGMENT_MB = 2;
    private static final int MAX_CACHED_MB = 8;

    private static final long LARGE_MERGE_BYTES = 2 << 20;

    private record Opened(Directory directory, IndexWriter writer, WordBuffer words, SearcherManager searchers) {}

    private final IndexDefinition definition;
    private final Path path;
    private final Encryption encryption;
    private final Database database;
    private final ServerKey serverKey;
    private volatile @Nullable Opened opened;

    /** How far the index that searches see has got. */
    private volatile IndexProgress progress = IndexProgress.of(Map.of());

    /** How far the writer has got, which may be further. */
    private volatile IndexProgress written = progress;

    /** A large merge has ended. The files that it has replaced stay on the disk until searches and the last commit have let go of them. */
    private final AtomicBoolean merged = new AtomicBoolean();

    public LuceneStore(
            IndexDefinition definition, Home home, Encryption encryption, Database database, ServerKey serverKey) {
        this.encryption = encryption;
        this.definition = definition;
        this.path = home.index().resolve(definition.directory());
        this.database = database;
        this.serverKey = serverKey;
    }

    @Override
    public synchronized void open() throws IOException {

        // Searches go on in the old index until the new one is open.
        Opened before = opened;
        if (before != null) {
            before.writer().rollback();
        }
        database.run(OpenSearchIndexRepository::abandon);
        Map<String, Long> revisions = database.call(definition.changeLog()::latestRevisions);
        String source = IndexFields.formatOf(definition) + " " + serverKey.databaseIdentity();
        Optional<IndexProgress> usable = committedProgress()
                .filter(found -> found.source().equals(source))
                // An index that is ahead has outlived a database that was put back to an earlier state.
                .filter(found -> found.revisions().entrySet().stream()
                        .allMatch(at -> at.getValue() <= revisions.getOrDefault(at.getKey(), 0L)));
        // To write, map and unmap the files of a tiny segment costs more than to index its document.
        Directory directory = definition.isWrittenByMembers()
                ? new NRTCachingDirectory(LuceneIndexFiles.open(path, encryption), MAX_CACHED_SEGMENT_MB, MAX_CACHED_MB)
                : LuceneIndexFiles.open(path, encryption);
        if (usable.isEmpty()) {
            // A directory in this one holds another index.
            for (Path file : MoreFiles.listFiles(path)) {
                if (!Files.isDirectory(file)) {
                    Files.delete(file);
                }
            }
        }
        var words = new WordBuffer();
        var writer = new IndexWriter(
                directory,
                new IndexWriterConfig()
                        .setCodec(new WordBufferCodec(words))
                        .setCommitOnClose(false)
                        // A search that follows a save must not wait for a merge.
                        .setMaxFullFlushMergeWaitMillis(
                                definition.isWrittenByMembers()
                                        ? 0
                                        : IndexWriterConfig.DEFAULT_MAX_FULL_FLUSH_MERGE_WAIT_MILLIS)
                        .setMergePolicy(new BoundedMergePolicy())
                        .setMergeScheduler(new MergeObserver())
                        .setIndexDeletionPolicy(new SnapshotDeletionPolicy(new KeepOnlyLastCommitDeletionPolicy()))
                        .setRAMBufferSizeMB(32));
        progress = usable.orElse(IndexProgress.ofEmptyIndex(source, revisions));
        written = progress;
        opened = new Opened(directory, writer, words, new SearcherManager(writer, null));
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
            return LuceneIndexFiles.committedProgress(path, encryption);
        } catch (IOException | RuntimeException damaged) {
            LOG.warning("The index of " + definition.name() + " cannot be read, and is built anew: "
                    + damaged.getClass().getSimpleName());
            return Optional.empty();
        }
    }

    @Override
    public synchronized void reopenIfLost() throws IOException {
        if (opened != null && !opened().writer().isOpen()) {
            // Lucene gives a writer up after a fault such as a full disk. The last commit is whole.
            open();
        }
    }

    @Override
    public IndexProgress progress(Collection<String> partitions) {
        return progress;
    }

    @Override
    public <T> T read(Reader<T> reader) throws IOException {
        SearcherManager searchers = opened().searchers();
        IndexSearcher searcher = searchers.acquire();
        try {
            return reader.read(new LuceneView(searcher));
        } finally {
            searchers.release(searcher);
        }
    }

    @Override
    public synchronized void write(Collection<String> partitions, Change change) throws IOException {
        reopenIfLost();
        IndexProgress before = written;
        IndexProgress after = change.apply(new LuceneWriter(opened().writer(), opened().words()), before);
        if (!after.equals(before)) {
            opened().writer().setLiveCommitData(after.commitData().entrySet());
            written = after;
        }
        if (opened().words().isFull()) {
            publish();
        }
    }

    @Override
    public boolean hasUnpublished() {
        return !written.equals(progress);
    }

    @Override
    public synchronized void publish() throws IOException {
        // A writer that was given up is replaced by the next change, and with it what it had taken in.
        if ((hasUnpublished() || merged.get() || opened().words().isFull())
                && opened().writer().isOpen()) {
            boolean replaced = merged.getAndSet(false);
            refresh();
            opened().words().clear();
            progress = written;
            if (replaced) {
                commit();
            }
        }
    }

    @Override
    public void refresh() throws IOException {
        opened().searchers().maybeRefreshBlocking();
    }

    @Override
    public synchronized void releaseMemory() throws IOException {
        if (opened().writer().isOpen()) {
            opened().writer().flush();
            opened().words().release();
        }
    }

    @Override
    public synchronized void commit() throws IOException {
        if (opened().writer().hasUncommittedChanges()) {
            opened().writer().commit();
            opened().words().clear();
        } else {
            opened().words().release();
        }
    }

    @Override
    public void expunge() throws IOException {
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

    @Override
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

    @Override
    public synchronized void close() throws IOException {

        try {
            if (opened != null && opened().writer().isOpen()) {
                commit();
            }
        } finally {
            Opened closing = opened;
            opened = null;
            if (closing != null) {
                IOUtils.close(closing.searchers(), closing.writer(), closing.directory());
            }
        }
    }

    private Opened opened() {
        return requireNonNull(opened, "The index is not open");
    }

    private final class MergeObserver extends ConcurrentMergeScheduler {
        @Override
        protected void doMerge(MergeSource source, MergePolicy.OneMerge merge) throws IOException {
            super.doMerge(source, merge);
            merged.compareAndSet(false, merge.totalBytesSize() >= LARGE_MERGE_BYTES);
        }
    }
}
