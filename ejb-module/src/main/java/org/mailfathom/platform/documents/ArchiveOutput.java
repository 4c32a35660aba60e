package org.mailfathom.platform.documents;

import com.github.junrar.exception.InitDeciphererFailedException;
import com.github.junrar.exception.RarException;
import com.github.junrar.exception.UnsupportedDictionarySizeException;
import com.github.junrar.exception.UnsupportedRarEncryptedException;
import com.github.junrar.exception.WrongPasswordException;
import com.google.common.base.Throwables;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.compress.MemoryLimitException;
import org.apache.commons.compress.PasswordRequiredException;
import org.apache.commons.compress.archivers.zip.UnsupportedZipFeatureException;

/** In the child process, writes the members of one archive into one file, one after the other, until a limit is reached. */
final class ArchiveOutput implements Closeable {
    /** What macOS adds for itself. */
    private static final Pattern CLUTTER = Pattern.compile("(?s)(.*/)?(__MACOSX/.*|\\._[^/]*|\\.DS_Store)");

    /** Commons Compress has no exception for these. The second is BCJ2, with which 7-Zip packs programs. */
    private static final Pattern UNKNOWN_7Z_METHOD =
            Pattern.compile("Unsupported compression method|Multi input/output stream coders");

    private static final int MAX_NAME_LENGTH = 1_000;

    /** Writes a member. Each library fails in its own way. */
    interface Content {
        void writeTo(OutputStream out) throws IOException, RarException;
    }

    private final FileChannel channel;
    private final List<ArchiveProcess.Entry> entries = new ArrayList<>();
    private final int maxFiles;
    private long bytesLeft;
    private boolean cutOff;

    ArchiveOutput(Path file, int maxFiles, long maxBytes) throws IOException {
        this.channel = FileChannel.open(
                file, StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING);
        this.maxFiles = maxFiles;
        this.bytesLeft = maxBytes;
    }

    /** The size is as the archive declares it, which may be false, or negative if it does not. */
    void add(String name, long declaredSize, Content content) throws IOException {
        if (declaredSize > UnpackBudget.MAX_FILE_BYTES) {
            addUnread(name, ExtractionStatus.OVERSIZED);
        } else if (admits(name)) {
            long start = channel.position();
            var out = new LimitedOutput();
            ExtractionStatus status = ExtractionStatus.READ;
            try {
                content.writeTo(out);
            } catch (IOException | RarException | RuntimeException failure) {
                status = causeOf(failure);
            }
            if (out.refused) {
                channel.truncate(start);
                status = cutOff ? ExtractionStatus.UNPACK_LIMIT : ExtractionStatus.OVERSIZED;
            }
            addEntry(name, channel.position() - start, status);
        }
    }

    /** For an archive that is one stream, where passing over a member means unpacking it. */
    void addInSequence(String name, long declaredSize, Content content) throws IOException {
        add(name, declaredSize, content);
        if (declaredSize > UnpackBudget.MAX_FILE_BYTES || CLUTTER.matcher(name).matches()) {
            bytesLeft = Math.max(0, bytesLeft - Math.max(0, declaredSize));
            cutOff |= bytesLeft == 0;
        }
    }

    void addUnread(String name, ExtractionStatus why) {
        if (admits(name)) {
            addEntry(name, 0, why);
        }
    }

    boolean isCutOff() {
        return cutOff;
    }

    List<ArchiveProcess.Entry> entries() {
        return entries;
    }

    long bytesLeft() {
        return bytesLeft;
    }

    static ExtractionStatus causeOf(Exception failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof PasswordRequiredException
                    || cause instanceof WrongPasswordException
                    || cause instanceof UnsupportedRarEncryptedException
                    || cause instanceof InitDeciphererFailedException) {
                return ExtractionStatus.ENCRYPTED;
            }
            if (cause instanceof MemoryLimitException || cause instanceof UnsupportedDictionarySizeException) {
                return ExtractionStatus.TOO_COMPLEX;
            }
            if (cause instanceof UnsupportedZipFeatureException
                    || UNKNOWN_7Z_METHOD
                            .matcher(String.valueOf(cause.getMessage()))
                            .lookingAt()) {
                return ExtractionStatus.UNKNOWN_COMPRESSION;
            }
        }
        return ExtractionStatus.DAMAGED;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private boolean admits(String name) {
        if (CLUTTER.matcher(name).matches()) {
            return false;
        }
        cutOff |= entries.size() >= maxFiles;
        return !cutOff;
    }

    private void addEntry(String name, long size, ExtractionStatus status) {
        entries.add(
                new ArchiveProcess.Entry(name.substring(Math.max(0, name.length() - MAX_NAME_LENGTH)), size, status));
    }

    private final class LimitedOutput extends OutputStream {
        private long written;
        private boolean refused;

        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            written += length;
            bytesLeft -= length;
            cutOff |= bytesLeft < 0;
            refused = cutOff || written > UnpackBudget.MAX_FILE_BYTES;
            if (refused) {
                throw new IOException("The archive holds too much");
            }
            try {
                ByteBuffer buffer = ByteBuffer.wrap(bytes, offset, length);
                while (buffer.hasRemaining()) {
                    channel.write(buffer);
                }
            } catch (IOException noRoom) {
                // The directory of an encrypted home is in memory, and may be smaller than our own limit.
                cutOff = true;
                refused = true;
                throw noRoom;
            }
        }
    }
}
