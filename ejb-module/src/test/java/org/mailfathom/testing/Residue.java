package org.mailfathom.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStream;
import com.google.common.io.MoreFiles;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.codecs.CodecUtil;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.FieldInfo;
import org.apache.lucene.index.IndexFormatTooOldException;
import org.apache.lucene.index.IndexNotFoundException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.store.FSDirectory;
import org.h2.compress.CompressLZF;
import org.h2.mvstore.DataUtils;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.platform.core.ClasspathText;

/** Looks for a word in all of a home's files: as it stands, in base64, under zstd or H2's compression, and among the index's terms. */
public final class Residue {
    private static final byte[] ZSTD = {0x28, (byte) 0xB5, 0x2F, (byte) 0xFD};

    private static final byte[] DICTIONARY =
            ClasspathText.of(RawMailStore.class, "zstd-dictionary.bin").getBytes(US_ASCII);

    private Residue() {}

    /** The word is in lower-case ASCII. Gives the top directories of the home in which it is found. */
    public static Set<String> of(String word, Path home) throws IOException {
        Set<String> found = new TreeSet<>();
        List<Path> files;
        try (Stream<Path> all = Files.walk(home)) {
            // The unpacked server is hundreds of megabytes of libraries.
            files = all.filter(file -> Files.isRegularFile(file) && !file.startsWith(home.resolve("run/server")))
                    .toList();
        }
        for (Path file : files) {
            byte[] bytes = file.endsWith("write.lock") ? new byte[0] : bytesOf(file);
            if (holds(bytes, word) || (file.getParent().endsWith("database") && pagesHold(bytes, word))) {
                found.add(home.relativize(file).getName(0).toString());
            }
        }
        // With OpenSearch, the home has none.
        if (Files.exists(home.resolve("index")) && indexHolds(home.resolve("index"), word)) {
            found.add("index");
        }
        return found;
    }

    private static byte[] bytesOf(Path file) throws IOException {
        try {
            return Files.readAllBytes(file);
        } catch (NoSuchFileException deletedMeanwhile) {
            return new byte[0];
        }
    }

    private static boolean holds(byte[] bytes, String word) {
        String text = new String(bytes, ISO_8859_1);
        if (text.toLowerCase(Locale.ROOT).contains(word)) {
            return true;
        }
        for (int shift = 0; shift < 3; shift++) {
            String encoded = Base64.getEncoder().encodeToString((" ".repeat(shift) + word).getBytes(US_ASCII));
            if (text.contains(encoded.substring(4, encoded.length() - 4))) {
                return true;
            }
        }
        String magic = new String(ZSTD, ISO_8859_1);
        for (int at = text.indexOf(magic); at >= 0; at = text.indexOf(magic, at + 1)) {
            if (holds(frameAt(bytes, at), word)) {
                return true;
            }
        }
        return false;
    }

    private static byte[] frameAt(byte[] bytes, int at) {
        try {
            long length = Zstd.findFrameCompressedSize(bytes, at, bytes.length - at);
            try (var in = new ZstdInputStream(new ByteArrayInputStream(bytes, at, (int) length))) {
                return in.setDict(DICTIONARY).readAllBytes();
            }
        } catch (IOException | RuntimeException noFrame) {
            return new byte[0];
        }
    }

    /** H2 writes LZF pages, one after another in each chunk. Whether anything still refers to one is not asked. */
    private static boolean pagesHold(byte[] file, String word) {
        String text = new String(file, ISO_8859_1);
        // In the journal, a chunk may begin anywhere.
        for (int block = text.indexOf("chunk:"); block >= 0; block = text.indexOf("chunk:", block + 1)) {
            if (text.indexOf('\n', block) >= 0) {
                ByteBuffer chunk = ByteBuffer.wrap(file).position(block);
                chunk.position(text.indexOf('\n', block) + 1);
                for (byte[] page = nextPage(chunk); page != null; page = nextPage(chunk)) {
                    if (holds(page, word)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /** Empty for one that is not compressed, and null at the chunk's end. */
    private static byte[] nextPage(ByteBuffer chunk) {
        try {
            int end = chunk.position() + chunk.getInt();
            chunk.getShort();
            DataUtils.readVarInt(chunk);
            DataUtils.readVarInt(chunk);
            int keys = DataUtils.readVarInt(chunk);
            int type = chunk.get();
            if ((type & 1) != 0) {
                chunk.position(chunk.position() + Long.BYTES * (keys + 1));
                IntStream.rangeClosed(0, keys).forEach(child -> DataUtils.readVarLong(chunk));
            }
            if (end < chunk.position() || type > 7 || type < 0) {
                return null;
            }
            byte[] page = new byte[0];
            if ((type & 2) != 0) {
                int saved = DataUtils.readVarInt(chunk);
                page = new byte[Math.min(end - chunk.position() + saved, 1 << 24)];
                new CompressLZF()
                        .expand(
                                chunk.array(),
                                chunk.arrayOffset() + chunk.position(),
                                end - chunk.position(),
                                page,
                                0,
                                page.length);
            }
            chunk.position(end);
            return page;
        } catch (RuntimeException noPage) {
            return null;
        }
    }

    /** A deleted document's terms count too. */
    private static boolean indexHolds(Path index, String word) throws IOException {
        try (var directory = FSDirectory.open(index);
                var reader = DirectoryReader.open(directory)) {
            for (LeafReaderContext segment : reader.leaves()) {
                for (FieldInfo field : segment.reader().getFieldInfos()) {
                    TermsEnum terms =
                            Terms.getTerms(segment.reader(), field.name).iterator();
                    while (terms.next() != null) {
                        if (new String(terms.term().bytes, terms.term().offset, terms.term().length, ISO_8859_1)
                                .contains(word)) {
                            return true;
                        }
                    }
                }
            }
            return false;
        } catch (IndexNotFoundException deleted) {
            return false;
        } catch (IndexFormatTooOldException | CorruptIndexException unreadable) {
            // An encrypted index has no file that begins as Lucene's do.
            for (Path file : MoreFiles.listFiles(index)) {
                if (Files.isRegularFile(file)
                        && Bytes.indexOf(bytesOf(file), Ints.toByteArray(CodecUtil.CODEC_MAGIC)) == 0) {
                    throw unreadable;
                }
            }
            return false;
        }
    }
}
