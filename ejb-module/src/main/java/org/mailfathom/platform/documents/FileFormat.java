package org.mailfathom.platform.documents;

import com.google.common.io.ByteSource;
import java.io.IOException;

/** A kind of file that an app knows how to read, such as a mail. It runs in the server, so it keeps limits of its own. */
public interface FileFormat {
    /** Judges by the name and the type alone. */
    boolean reads(ReadableFile file);

    /** Returns the file's own text, and adds the files that it holds to {@code collector}, in the same order each time. */
    ExtractedText read(ReadableFile file, ByteSource bytes, InnerFileCollector collector) throws IOException;
}
