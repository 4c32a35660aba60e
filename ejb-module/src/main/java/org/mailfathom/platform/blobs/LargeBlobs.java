package org.mailfathom.platform.blobs;

import com.google.common.io.ByteSource;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;

/** Holds the blobs that are streamed. No transaction may be open, since they may be on another server. */
public interface LargeBlobs {
    /** The blob is durable once the stream is closed. {@link #ids} may list it before that. */
    OutputStream create(long id) throws IOException;

    /** Opening it throws {@link NoSuchFileException} if the blob is missing. */
    ByteSource source(long id);

    long[] ids() throws IOException;

    void delete(long id) throws IOException;
}
