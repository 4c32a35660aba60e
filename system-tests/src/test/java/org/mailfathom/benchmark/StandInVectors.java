package org.mailfathom.benchmark;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.mailfathom.platform.blobs.BlobBatch;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.DirectDatabase;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.embedding.PassageSplitter;
import org.mailfathom.platform.embedding.VectorCodec;
import org.mailfathom.platform.models.LocalEmbeddingModel;

/**
 * Gives each note that the model has not reached yet as many vectors as it would get, each a blend of two real ones. A search then has the
 * work of a fully embedded collection, half an hour or more before the model would be done. Its results by meaning are worthless.
 */
final class StandInVectors {
    private static final int BATCH_SIZE = 2_000;
    private static final int PASSAGE_BYTES = Float.BYTES + LocalEmbeddingModel.DIMENSION;

    private record Row(long key, String title, String text) {}

    private final List<float[]> real = new ArrayList<>();
    private final Random random = new Random(1);

    private StandInVectors() {}

    /** The server must be stopped. If any vector was lacking, the index is deleted, to be built anew with them. */
    static void fill(Home home) throws IOException, SQLException {
        try (var database = new DirectDatabase(home);
                var blobs = new BlobStore(SettingsFile.read(home), database)) {
            if (new StandInVectors().fill(database, blobs)) {
                DirectoryDeleter.delete(home.index());
            }
        }
    }

    private boolean fill(Database database, BlobStore blobs) throws IOException {
        // The local model's rows have no digest, and the stand-ins have 0.
        blobs.readAll(database.call(transaction ->
                        transaction.numbers("select blob_id from document_embedding where digest is null")))
                .values()
                .forEach(this::unpack);
        if (real.isEmpty()) {
            throw new IOException("The model has embedded no note yet. Run once without --stand-in-vectors.");
        }
        List<Long> lacking = database.call(
                transaction -> transaction.numbers(
                        "select id from note where revision = 1 and not exists (select 1 from document_embedding where document_key = note.id)"));
        for (List<Long> keys : Lists.partition(lacking, BATCH_SIZE)) {
            List<Row> notes = database.call(transaction -> transaction.list(
                    "select note_key, title, splice_text from note_revision where note_key = any(?)",
                    row -> new Row(row.getLong(1), row.getString(2), row.getString(3)),
                    keys));
            try (BlobBatch batch = blobs.begin()) {
                Iterator<Long> blobIds = batch.store(
                                notes.stream().map(this::vectorsFor).toList())
                        .iterator();
                database.run(transaction -> transaction.batch(
                        """
                        insert into document_embedding (document_key, document_type, profile_id, revision, blob_id, digest, whole)
                        select ?, 'notes', id, ?, ?, 0, true from embedding_profile""",
                        notes,
                        note -> Transaction.values(
                                note.key(), PassageSplitter.hashOf(note.title(), note.text()), blobIds.next())));
            }
        }
        return lacking.size() > BATCH_SIZE;
    }

    /** The passages of one note share one of their two vectors, as they share a title. */
    private byte[] vectorsFor(Row note) {
        float[] shared = real.get(random.nextInt(real.size()));
        return VectorCodec.pack(PassageSplitter.split(note.title(), note.text(), UnaryOperator.identity()).stream()
                .map(unused -> {
                    float[] blend = real.get(random.nextInt(real.size())).clone();
                    float share = random.nextFloat();
                    for (int at = 0; at < blend.length; at++) {
                        blend[at] = share * blend[at] + (1 - share) * shared[at];
                    }
                    return blend;
                })
                .toList());
    }

    private void unpack(byte[] stored) {
        for (int from = Long.BYTES; from < stored.length; from += PASSAGE_BYTES) {
            float scale = ByteBuffer.wrap(stored).getFloat(from);
            float[] vector = new float[LocalEmbeddingModel.DIMENSION];
            for (int at = 0; at < vector.length; at++) {
                vector[at] = scale * stored[from + Float.BYTES + at];
            }
            real.add(vector);
        }
    }
}
