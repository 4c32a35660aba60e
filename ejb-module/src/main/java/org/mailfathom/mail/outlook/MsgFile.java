package org.mailfathom.mail.outlook;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.poifs.storage.BATBlock;
import org.apache.poi.poifs.storage.HeaderBlock;

/** Opens Outlook's .msg files, each of which holds one item. */
public final class MsgFile implements Closeable {
    private static final byte[] SIGNATURE = HexFormat.of().parseHex("d0cf11e0a1b11ae1");

    /** A file's last table of sectors may cover this much that the file does not have. */
    private static final int MAX_UNUSED_BYTES = 8 << 20;

    private final POIFSFileSystem file;

    private MsgFile(POIFSFileSystem file) {
        this.file = file;
    }

    /** Whether a file begins as .msg files do. Old Office documents begin like that too. */
    public static boolean mayBeginWith(byte[] start) {
        return start.length >= SIGNATURE.length
                && Arrays.equals(start, 0, SIGNATURE.length, SIGNATURE, 0, SIGNATURE.length);
    }

    /** Reads from the disk only what is asked for. */
    public static MsgFile open(Path path) throws IOException {
        return OutlookItem.guarded(() -> new MsgFile(new POIFSFileSystem(path.toFile(), true)));
    }

    /**
     * Converts a file in memory, and writes no temporary file. It is empty if the file is no .msg or is damaged, or if
     * the mail would have more than {@code maxBytes}.
     */
    public static Optional<byte[]> toMime(byte[] msg, int maxBytes) {
        try (MsgFile opened = OutlookItem.guarded(() -> inMemory(msg))) {
            var mime = new ByteArrayOutputStream();
            opened.item().asMime().writeTo(mime, maxBytes);
            return mime.size() > maxBytes ? Optional.empty() : Optional.of(mime.toByteArray());
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    /** False for another kind of compound file, such as a Word document. */
    public boolean holdsItem() {
        return file.getRoot().hasEntry(MsgObject.PROPERTIES);
    }

    /** The item can be read until this file is closed. */
    public OutlookItem item() throws IOException {
        if (!holdsItem()) {
            throw new IOException("The file holds no Outlook item");
        }
        return OutlookItem.guarded(() -> new OutlookItem(new MsgObject(file.getRoot())));
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /** POI allocates the size that the header claims. */
    private static MsgFile inMemory(byte[] msg) throws IOException {
        if (BATBlock.calculateMaximumSize(new HeaderBlock(new ByteArrayInputStream(msg)))
                > 2L * msg.length + MAX_UNUSED_BYTES) {
            throw new IOException("The file is shorter than its header says");
        }
        return new MsgFile(new POIFSFileSystem(new ByteArrayInputStream(msg)));
    }
}
