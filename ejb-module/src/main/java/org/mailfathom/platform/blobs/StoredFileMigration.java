package org.mailfathom.platform.blobs;

import com.google.auto.service.AutoService;
import com.google.common.io.ByteSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.stream.IntStream;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.database.Database;

/** Moves the files that schema version 10 stored as rows of 512 KiB. */
@AutoService(BlobMigration.class)
public final class StoredFileMigration implements BlobMigration {
    private static final int PIECE_BYTES = 512 << 10;

    /** The pieces are deleted after the files have their blobs, so that a read which has begun can end. */
    @Override
    public boolean moveSome(Settings settings, Database database, BlobBatch batch) throws IOException {
        Optional<String> next = database.call(transaction ->
                transaction.first("select id from stored_file where blob_id is null limit 1", row -> row.getString(1)));
        if (next.isEmpty()) {
            return database.call(
                            transaction -> transaction.update(
                                    "delete from stored_file_piece where file_id = (select min(file_id) from stored_file_piece)"))
                    > 0;
        }
        String id = next.get();
        long pieces = database.call(transaction ->
                        transaction.numbers("select count(*) from stored_file_piece where file_id = ?", id))
                .getFirst();
        long blobId = batch.store(piecesOf(database, id, pieces * PIECE_BYTES)::copyTo);
        database.run(transaction ->
                transaction.update("update stored_file set blob_id = ? where id = ? and blob_id is null", blobId, id));
        return true;
    }

    static ByteSource piecesOf(Database database, String id, long sizeBytes) {
        return ByteSource.concat(IntStream.range(0, (int) Math.ceilDiv(sizeBytes, PIECE_BYTES))
                .<ByteSource>mapToObj(number -> new ByteSource() {
                    @Override
                    public InputStream openStream() throws IOException {
                        return new ByteArrayInputStream(database.call(transaction -> transaction.first(
                                        "select bytes from stored_file_piece where file_id = ? and piece = ?",
                                        row -> row.getBytes(1),
                                        id,
                                        number))
                                .orElseThrow(() -> new IOException("The stored file " + id + " is gone")));
                    }
                })
                .toList());
    }
}
