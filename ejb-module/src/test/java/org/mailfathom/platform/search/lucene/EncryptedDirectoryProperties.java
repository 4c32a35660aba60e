package org.mailfathom.platform.search.lucene;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.store.AlreadyClosedException;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.ChecksumIndexInput;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.store.RandomAccessInput;
import org.mailfathom.platform.encryption.DataKey;

/** Lucene's own directory in memory is the model. */
class EncryptedDirectoryProperties {
    private static final int FIRST_PAGE = DataKey.SEGMENT_BYTES - DataKey.HEADER_BYTES;

    private record Pair(IndexInput model, IndexInput encrypted) {}

    private interface Read {
        Object from(IndexInput input) throws IOException;
    }

    private final DataKey key = DataKey.random();

    @Property(tries = 150, seed = "1")
    void readsSlicesAndClonesAgreeWithAPlainDirectory(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        byte[] bytes = bytesOfSomeLength(random);
        try (Directory model = new ByteBuffersDirectory();
                Directory encrypted = new EncryptedDirectory(new ByteBuffersDirectory(), key)) {
            long checksum = write(model, bytes, random);
            assertThat(write(encrypted, bytes, random)).isEqualTo(checksum);
            encrypted.copyFrom(model, "file", "copy", IOContext.DEFAULT);
            encrypted.rename("copy", "renamed");
            assertThat(encrypted.fileLength("file")).isEqualTo(bytes.length);
            try (ChecksumIndexInput whole = encrypted.openChecksumInput("renamed")) {
                whole.seek(bytes.length);
                assertThat(whole.getChecksum()).isEqualTo(checksum);
            }

            List<Pair> inputs = Lists.newArrayList(new Pair(
                    model.openInput("file", IOContext.DEFAULT), encrypted.openInput("file", IOContext.DEFAULT)));
            for (int step = 0; step < 200; step++) {
                step(inputs.get(random.nextInt(inputs.size())), random).ifPresent(inputs::add);
            }
        }
    }

    @Property(tries = 100, seed = "2")
    void noChangedOrCutFileIsReadToItsEnd(@ForAll long seed, @ForAll boolean cut) throws IOException {
        var random = new Random(seed);
        byte[] plain = new byte[1 + random.nextInt(3 * DataKey.SEGMENT_BYTES)];
        var stored = new ByteArrayOutputStream();
        try (OutputStream out = key.encryptFile(stored)) {
            out.write(plain);
        }
        byte[] damaged = stored.toByteArray();
        int at = random.nextInt(damaged.length);
        damaged[at] ^= 1;
        var files = new ByteBuffersDirectory();
        write(files, cut ? Arrays.copyOf(damaged, at) : damaged, random);

        try (Directory encrypted = new EncryptedDirectory(files, key);
                IndexInput input = encrypted.openInput("file", IOContext.DEFAULT)) {
            assertThatThrownBy(() -> input.readBytes(plain, 0, plain.length))
                    .isInstanceOfAny(CorruptIndexException.class, EOFException.class);
        }
    }

    @Example
    void closingAFileEndsItsClonesButClosingACloneEndsNothing() throws IOException {
        try (Directory encrypted = new EncryptedDirectory(new ByteBuffersDirectory(), key)) {
            write(encrypted, new byte[] {1, 2, 3}, new Random(1));
            IndexInput input = encrypted.openInput("file", IOContext.DEFAULT);
            input.clone().close();
            input.slice("part", 1, 1).close();
            IndexInput clone = input.clone();
            assertThat(input.readByte()).isEqualTo((byte) 1);

            input.close();

            assertThatThrownBy(input::readByte).isInstanceOf(AlreadyClosedException.class);
            assertThatThrownBy(clone::readByte).isInstanceOf(AlreadyClosedException.class);
        }
    }

    /** Many end at a page's edge, or next to one. */
    private static byte[] bytesOfSomeLength(Random random) {
        int edge = FIRST_PAGE + DataKey.SEGMENT_BYTES * random.nextInt(8);
        byte[] bytes = new byte
                [switch (random.nextInt(4)) {
                    case 0 -> random.nextInt(3);
                    case 1 -> random.nextInt(edge);
                    default -> edge + random.nextInt(-1, 2);
                }];
        random.nextBytes(bytes);
        return bytes;
    }

    private static long write(Directory directory, byte[] bytes, Random random) throws IOException {
        try (IndexOutput output = directory.createOutput("file", IOContext.DEFAULT)) {
            for (int at = 0; at < bytes.length; at = (int) output.getFilePointer()) {
                output.writeBytes(bytes, at, Math.min(bytes.length - at, 1 + random.nextInt(10_000)));
            }
            return output.getChecksum();
        }
    }

    /** Does one thing to both, and gives any new pair. */
    private static Optional<Pair> step(Pair pair, Random random) throws IOException {
        long length = pair.model().length();
        long at = random.nextBoolean()
                ? random.nextLong(length + 1)
                : Math.min(length, FIRST_PAGE - random.nextInt(9) + (long) DataKey.SEGMENT_BYTES * random.nextInt(3));
        int count = (int) random.nextLong(length - at + 1);
        switch (random.nextInt(8)) {
            case 0 -> {
                return Optional.of(
                        new Pair(pair.model().clone(), pair.encrypted().clone()));
            }
            case 1 -> {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> pair.encrypted().slice("part", at, length - at + 1));
                return Optional.of(new Pair(
                        pair.model().slice("part", at, count), pair.encrypted().slice("part", at, count)));
            }
            case 2 -> {
                pair.model().seek(at);
                pair.encrypted().seek(at);
            }
            case 3 ->
                compare(pair, count, input -> {
                    byte[] read = new byte[count + 2];
                    input.readBytes(read, 1, count);
                    return read;
                });
            case 4 -> compare(pair, Byte.BYTES + Long.BYTES, input -> List.of(input.readByte(), input.readLong()));
            case 5 -> compare(pair, Short.BYTES + Integer.BYTES, input -> List.of(input.readShort(), input.readInt()));
            default -> {
                if (count >= Long.BYTES) {
                    compare(pair, 0, input -> {
                        RandomAccessInput part = input.randomAccessSlice(at, count);
                        return List.of(
                                part.readLong(count - 8), part.readInt(1), part.readShort(0), part.readByte(count - 1));
                    });
                }
            }
        }
        assertThat(pair.encrypted().getFilePointer()).isEqualTo(pair.model().getFilePointer());
        return Optional.empty();
    }

    private static void compare(Pair pair, int bytes, Read read) throws IOException {
        if (pair.model().getFilePointer() + bytes > pair.model().length()) {
            assertThatThrownBy(() -> read.from(pair.encrypted().clone())).isInstanceOf(EOFException.class);
        } else {
            assertThat(read.from(pair.encrypted())).isEqualTo(read.from(pair.model()));
        }
    }
}
