package org.mailfathom.platform.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.h2.store.fs.FileBaseDefault;
import org.mailfathom.platform.core.DirectoryDeleter;

/** Cuts the power under a journal. The disk is a stand-in, which keeps any of the sectors that were written since the last sync. */
class H2JournalTest {
    private static final int BLOCK = H2Journal.BLOCK_BYTES;
    private static final int SECTOR = 512;

    private final Random random = new Random();
    private final Map<Path, Disk> disks = new HashMap<>();
    private int operationsLeft;

    @Property(tries = 60, seed = "1")
    void theFileIsAsAtOneSealAndNoneThatWasSyncedIsLost(@ForAll long seed) throws IOException {
        random.setSeed(seed);
        disks.clear();
        Path directory = Files.createTempDirectory("journal");
        // Each state since the last sync, of which the file may have any.
        List<byte[]> states = new ArrayList<>(List.<byte[]>of(new byte[0]));
        for (int life = 0; life < 6; life++) {
            operationsLeft = Integer.MAX_VALUE;
            var journal = new H2Journal(directory.resolve("file"), directory.resolve("journal"), "rw", this::open);
            assertThat(journal.tryLock(0, Long.MAX_VALUE, false)).isNotNull();
            byte[] found = H2JournalRecords.read(journal, ByteBuffer.allocate((int) journal.size()), 0)
                    .array();
            assertThat(states.stream().anyMatch(state -> Arrays.equals(state, found)))
                    .isTrue();

            states = new ArrayList<>(List.<byte[]>of(found));
            operationsLeft = random.nextInt(150);
            try {
                writeUntilItFails(journal, states);
            } catch (IOException powerCut) {
                assertThat(powerCut).hasMessage("No power");
                disks.values().forEach(Disk::loseSomeWrites);
            }
        }
        DirectoryDeleter.delete(directory);
    }

    /** As H2 does it: some chunks, then the header, and at times a cut of the end. */
    private void writeUntilItFails(H2Journal journal, List<byte[]> states) throws IOException {
        while (true) {
            byte[] state = states.getLast();
            boolean held = random.nextInt(5) == 0;
            if (held) {
                journal.hold();
            }
            for (int commits = held ? 3 : 1; commits > 0; commits--) {
                int position = 2 + random.nextInt(Math.max(1, state.length / BLOCK - 1));
                state = write(journal, state, position, 1 + random.nextInt(random.nextBoolean() ? 3 : 50), null);
                state = write(journal, state, 0, 2, held ? null : states);
            }
            if (held) {
                states.add(state);
                journal.release();
            }
            if (random.nextInt(4) == 0) {
                states.add(Arrays.copyOf(state, BLOCK * (2 + random.nextInt(state.length / BLOCK - 1))));
                journal.truncate(states.getLast().length);
            }
            if (random.nextInt(3) == 0) {
                if (random.nextBoolean()) {
                    journal.sync();
                } else {
                    assertThat(journal.checkpoint(random.nextInt(500_000))).isTrue();
                }
                states.subList(0, states.size() - 1).clear();
            }
        }
    }

    private byte[] write(H2Journal journal, byte[] state, int block, int count, List<byte[]> sealed)
            throws IOException {
        byte[] bytes = new byte[count * BLOCK];
        // A header is shorter than a sector, and is there twice.
        byte[] content = new byte[block == 0 ? 100 : SECTOR - 1];
        random.nextBytes(content);
        for (int at = 0; at + content.length <= bytes.length; at += block == 0 ? BLOCK : content.length) {
            System.arraycopy(content, 0, bytes, at, content.length);
        }
        byte[] next = Arrays.copyOf(state, Math.max(state.length, (block + count) * BLOCK));
        System.arraycopy(bytes, 0, next, block * BLOCK, bytes.length);
        if (sealed != null) {
            sealed.add(next);
        }
        journal.write(ByteBuffer.wrap(bytes), (long) block * BLOCK);
        return next;
    }

    private FileChannel open(Path file, String mode) throws IOException {
        Files.write(file, new byte[0]);
        return disks.computeIfAbsent(file, unused -> new Disk());
    }

    private final class Disk extends FileBaseDefault {
        private byte[] durable = new byte[0];
        private byte[] cached = new byte[0];

        void loseSomeWrites() {
            byte[] kept = Arrays.copyOf(durable, random.nextBoolean() ? durable.length : cached.length);
            double share = random.nextBoolean() ? random.nextDouble() : 0.995;
            for (int at = 0; at < Math.min(kept.length, cached.length); at += SECTOR) {
                if (random.nextDouble() < share) {
                    System.arraycopy(cached, at, kept, at, Math.min(SECTOR, Math.min(kept.length, cached.length) - at));
                }
            }
            durable = kept;
            cached = kept.clone();
        }

        @Override
        public synchronized int read(ByteBuffer into, long position) {
            int count = (int) Math.min(into.remaining(), cached.length - position);
            if (count <= 0) {
                return -1;
            }
            into.put(cached, (int) position, count);
            return count;
        }

        @Override
        public synchronized int write(ByteBuffer bytes, long position) throws IOException {
            usePower();
            int count = bytes.remaining();
            if (position + count > cached.length) {
                cached = Arrays.copyOf(cached, (int) position + count);
            }
            bytes.get(cached, (int) position, count);
            return count;
        }

        @Override
        protected void implTruncate(long size) throws IOException {
            usePower();
            cached = Arrays.copyOf(cached, (int) Math.min(size, cached.length));
        }

        @Override
        public void force(boolean metaData) throws IOException {
            usePower();
            durable = cached.clone();
        }

        @Override
        public long size() {
            return cached.length;
        }

        @Override
        public FileLock tryLock(long position, long size, boolean shared) {
            return new FileLock(this, position, size, shared) {
                @Override
                public boolean isValid() {
                    return true;
                }

                @Override
                public void release() {}
            };
        }

        private void usePower() throws IOException {
            if (operationsLeft-- <= 0) {
                throw new IOException("No power");
            }
        }
    }
}
