package org.mailfathom.platform.blobs;

import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Consumer;

/** Holds the blobs that are read whole, many at a time, and also inside transactions. */
public interface SmallBlobs extends Closeable {
    /** A stream of more bytes than this becomes a large blob. */
    int maxStreamBytes();

    /**
     * Gives the blobs their ids, and returns once they are durable.
     *
     * @param beforeWriting gets the ids before {@link #ids} can list any of them
     */
    List<Long> write(List<byte[]> blobs, Consumer<List<Long>> beforeWriting) throws IOException;

    /** Writes blobs under the ids that they had in another store. Each call has higher ids than the one before. */
    void restore(SortedMap<Long, byte[]> blobs) throws IOException;

    /** Leaves out those that are missing or damaged. */
    Map<Long, byte[]> read(Collection<Long> ids) throws IOException;

    long[] ids() throws IOException;

    /**
     * Frees the space of these blobs, which are in rising order.
     *
     * @param thorough leaves no byte of them, even where that frees little
     */
    void remove(long[] ids, boolean thorough) throws IOException;
}
