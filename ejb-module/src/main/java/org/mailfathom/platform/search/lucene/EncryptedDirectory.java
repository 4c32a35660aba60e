package org.mailfathom.platform.search.lucene;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FilterDirectory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.store.OutputStreamIndexOutput;
import org.mailfathom.platform.encryption.DataKey;

/** Stores each of Lucene's files as one encrypted stream. Lucene sees the plain bytes, lengths and checksums. */
final class EncryptedDirectory extends FilterDirectory {
    private final DataKey key;

    EncryptedDirectory(Directory stored, DataKey key) {
        super(stored);
        this.key = key;
    }

    @Override
    public long fileLength(String name) throws IOException {
        return DataKey.plainSize(in.fileLength(name));
    }

    @Override
    public IndexOutput createOutput(String name, IOContext context) throws IOException {
        return encrypting(in.createOutput(name, context));
    }

    @Override
    public IndexOutput createTempOutput(String prefix, String suffix, IOContext context) throws IOException {
        return encrypting(in.createTempOutput(prefix, suffix, context));
    }

    /** The default context, because an input that is to be read once cannot be cloned. */
    @Override
    public IndexInput openInput(String name, IOContext context) throws IOException {
        return new DecryptingIndexInput(new DecryptedPages(in.openInput(name, IOContext.DEFAULT), key));
    }

    @Override
    public void copyFrom(Directory from, String source, String target, IOContext context) throws IOException {
        try (IndexInput input = from.openInput(source, IOContext.READONCE);
                IndexOutput output = createOutput(target, context)) {
            output.copyBytes(input, input.length());
        }
    }

    private IndexOutput encrypting(IndexOutput stored) throws IOException {
        var stream = new OutputStream() {
            @Override
            public void write(int octet) throws IOException {
                stored.writeByte((byte) octet);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                stored.writeBytes(bytes, offset, length);
            }

            @Override
            public void close() throws IOException {
                stored.close();
            }
        };
        return new OutputStreamIndexOutput(
                "encrypted " + stored, stored.getName(), key.encryptFile(stream), 2 * DataKey.SEGMENT_BYTES);
    }
}
