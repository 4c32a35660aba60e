package org.mailfathom.platform.search;

import com.google.common.base.Preconditions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.Uncheck;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.search.index.IndexProgress;
import org.mailfathom.platform.search.index.IndexStore;

/** Makes and opens a store at its first use, and can close it again between uses. Until then it holds no thread and no file. */
final class OnDemandIndexStore implements IndexStore {
    private final Supplier<IndexStore> factory;
    private @Nullable IndexStore opened;
    private int users;
    private boolean closedForGood;

    OnDemandIndexStore(Supplier<IndexStore> factory) {
        this.factory = factory;
    }

    @Override
    public void open() throws IOException {
        run(store -> {});
    }

    @Override
    public void reopenIfLost() throws IOException {
        run(IndexStore::reopenIfLost);
    }

    @Override
    public IndexProgress progress(Collection<String> partitions) {
        return Uncheck.get(() -> call(store -> store.progress(partitions)));
    }

    @Override
    public <T> T read(IndexStore.Reader<T> reader) throws IOException {
        return call(store -> store.read(reader));
    }

    @Override
    public void write(Collection<String> partitions, IndexStore.Change change) throws IOException {
        run(store -> store.write(partitions, change));
    }

    @Override
    public synchronized boolean hasUnpublished() {
        return opened != null && opened.hasUnpublished();
    }

    @Override
    public void publish() throws IOException {
        run(IndexStore::publish);
    }

    @Override
    public void refresh() throws IOException {
        run(IndexStore::refresh);
    }

    @Override
    public void releaseMemory() throws IOException {
        run(IndexStore::releaseMemory);
    }

    @Override
    public void commit() throws IOException {
        run(IndexStore::commit);
    }

    @Override
    public void expunge() throws IOException {
        run(IndexStore::expunge);
    }

    @Override
    public void copyTo(Path target) throws IOException {
        run(store -> store.copyTo(target));
    }

    /** Keeps it open through work of several steps. */
    void run(IOConsumer<IndexStore> work) throws IOException {
        call(store -> {
            work.accept(store);
            return true;
        });
    }

    /** The next use opens it again. */
    synchronized void closeIfUnused() throws IOException {
        if (users == 0) {
            closeOpened();
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closedForGood = true;
        closeOpened();
    }

    private <T> T call(IOFunction<IndexStore, T> work) throws IOException {
        IndexStore store = acquire();
        try {
            return work.apply(store);
        } finally {
            release();
        }
    }

    private synchronized IndexStore acquire() throws IOException {
        Preconditions.checkState(!closedForGood, "The index has been closed");
        IndexStore store = opened;
        if (store == null) {
            store = factory.get();
            try {
                store.open();
            } catch (IOException | RuntimeException e) {
                IOUtils.closeWhileHandlingException(store);
                throw e;
            }
            opened = store;
        }
        users++;
        return store;
    }

    private synchronized void release() {
        users--;
    }

    private void closeOpened() throws IOException {
        IndexStore closing = opened;
        opened = null;
        if (closing != null) {
            closing.close();
        }
    }
}
