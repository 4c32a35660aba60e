package org.mailfathom.platform.search.index;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import org.mailfathom.platform.embedding.DocumentVectors;

/** Keeps one index. It holds nothing that the database does not, and may be deleted. */
public interface IndexStore extends Closeable {
    interface Reader<T> {
        T read(SearchIndexReader indexReader) throws IOException;
    }

    interface Writer {
        /** To be called once it is known which documents to write, and before they are read. */
        default void beforeReading() {}

        void put(long key, IndexDocument document) throws IOException;

        void delete(long key) throws IOException;
    }

    /** A writer that can change a document's state or its vectors, and leave its words as they are. */
    interface StateWriter extends Writer {
        void updateState(long key, MutableDocumentFields fields) throws IOException;

        void updateVectors(long key, long profileId, DocumentVectors vectors) throws IOException;
    }

    interface Change {
        IndexProgress apply(Writer writer, IndexProgress before) throws IOException;
    }

    /** An index that is missing, damaged or not this database's starts empty, with a rebuild due. */
    void open() throws IOException;

    /** Opens it again if it has been lost since. */
    void reopenIfLost() throws IOException;

    /** How far the index that searches see has got, for these partitions at least. */
    IndexProgress progress(Collection<String> partitions);

    <T> T read(Reader<T> reader) throws IOException;

    /**
     * A change does its own reading of the database, and an older reading never overwrites a newer one. It is told the
     * progress of these partitions. Searches may not see it until {@link #publish}.
     */
    void write(Collection<String> partitions, Change change) throws IOException;

    default boolean hasUnpublished() {
        return false;
    }

    default void publish() throws IOException {}

    /** Lets searches see a change that left the progress as it was. */
    default void refresh() throws IOException {}

    /** Gives back the memory that it has kept for a flood of changes, which has ended. */
    default void releaseMemory() throws IOException {}

    /** From its return on, no crash takes back what was written. */
    default void commit() throws IOException {}

    /** Rewrites whatever holds a deleted document, whose words would else stay in the files. */
    void expunge() throws IOException;

    /** Copies the index's files in the home, as they are now, without stopping changes. */
    default void copyTo(Path target) throws IOException {}
}
