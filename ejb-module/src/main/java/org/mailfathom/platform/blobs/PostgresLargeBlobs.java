package org.mailfathom.platform.blobs;

import com.google.common.collect.Lists;
import com.google.common.io.ByteSource;
import com.google.common.primitives.Longs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.mailfathom.platform.core.PieceOutputStream;
import org.mailfathom.platform.database.Database;

/** Keeps each large blob as rows of 1 MiB. Each is written and read in a transaction of its own, so that a slow stream holds no connection. */
record PostgresLargeBlobs(Database database) implements LargeBlobs {
    private static final int PIECE_BYTES = 1 << 20;

    @Override
    public OutputStream create(long id) {
        return new PieceOutputStream(PIECE_BYTES) {
            @Override
            protected void take(int number, byte[] bytes, boolean last) {
                database.run(transaction -> transaction.update(
                        "insert into blob_piece (id, piece, bytes) values (?, ?, ?)", id, number, bytes));
            }
        };
    }

    @Override
    public ByteSource source(long id) {
        return new ByteSource() {
            @Override
            public InputStream openStream() throws IOException {
                List<Long> pieces = database.call(transaction ->
                        transaction.numbers("select piece from blob_piece where id = ? order by piece", id));
                if (pieces.isEmpty()) {
                    throw BlobStore.missing(id);
                }
                return ByteSource.concat(Lists.transform(pieces, number -> piece(id, number)))
                        .openStream();
            }
        };
    }

    @Override
    public long[] ids() {
        return Longs.toArray(
                database.call(transaction -> transaction.numbers("select id from blob_piece where piece = 0")));
    }

    @Override
    public void delete(long id) {
        database.run(transaction -> transaction.update("delete from blob_piece where id = ?", id));
    }

    private ByteSource piece(long id, long number) {
        return new ByteSource() {
            @Override
            public InputStream openStream() throws IOException {
                return new ByteArrayInputStream(database.call(transaction -> transaction.first(
                                "select bytes from blob_piece where id = ? and piece = ?",
                                row -> row.getBytes(1),
                                id,
                                number))
                        .orElseThrow(() -> BlobStore.missing(id)));
            }
        };
    }
}
