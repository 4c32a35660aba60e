package org.mailfathom.mail.outlook;

import com.google.common.collect.Lists;
import com.google.common.io.ByteSource;
import com.pff.PSTFile;
import com.pff.PSTObject;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.apache.poi.util.LittleEndian;

/**
 * Streams a large value from its tree of blocks ([MS-PST] §2.2.2.8.3.2). java-libpst's stream unpacks any attachment
 * that happens to begin like zlib, and garbles a value in an OST of which only some blocks are packed.
 */
record PstBlocks(PSTFile file, PstContent content) {
    private static final int MAX_BLOCK_BYTES = 1 << 16;
    private static final int MAX_BLOCKS = 200_000;
    private static final int MAX_LEVELS = 2;

    ByteSource bytesOf(long blockId) {
        return new ByteSource() {
            @Override
            public InputStream openStream() throws IOException {
                List<Long> ids = new ArrayList<>();
                collect(blockId, MAX_LEVELS, ids);
                return ByteSource.concat(Lists.transform(ids, PstBlocks.this::leaf))
                        .openStream();
            }
        };
    }

    private void collect(long id, int levelsLeft, List<Long> leaves) throws IOException {
        boolean isList = (id & 2) != 0;
        if ((isList && levelsLeft == 0) || leaves.size() == MAX_BLOCKS) {
            throw new IOException("A value's list of blocks is damaged");
        }
        if (!isList) {
            leaves.add(id);
            return;
        }
        byte[] list = stored(id);
        int word = file.getPSTFileType() == PSTFile.PST_TYPE_ANSI ? 4 : 8;
        for (int entry = 0; entry < LittleEndian.getUShort(list, 2); entry++) {
            int at = 8 + entry * word;
            collect(PSTObject.convertLittleEndianBytesToLong(list, at, at + word) & ~1L, levelsLeft - 1, leaves);
        }
    }

    private ByteSource leaf(long id) {
        return new ByteSource() {
            @Override
            public InputStream openStream() throws IOException {
                byte[] bytes = stored(id);
                if (file.getEncryptionType() == PSTFile.ENCRYPTION_TYPE_COMPRESSIBLE) {
                    LibpstInternals.decode(bytes);
                }
                return new ByteArrayInputStream(bytes);
            }
        };
    }

    /** Since Outlook 2013, an OST packs each block that gets smaller by it. */
    private byte[] stored(long id) throws IOException {
        LibpstInternals.Block block = LibpstInternals.block(file, id);
        byte[] stored = content.bytesAt(block.offset(), block.length());
        if (file.getPSTFileType() != PSTFile.PST_TYPE_2013_UNICODE || stored.length < 2 || stored[0] != 0x78) {
            return stored;
        }
        try (var unpacked = new InflaterInputStream(new ByteArrayInputStream(stored))) {
            return unpacked.readNBytes(MAX_BLOCK_BYTES);
        } catch (ZipException | EOFException notPacked) {
            return stored;
        }
    }
}
