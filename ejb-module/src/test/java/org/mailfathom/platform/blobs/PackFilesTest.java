package org.mailfathom.platform.blobs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.core.DirectoryDeleter;

class PackFilesTest {
    enum Step {
        WRITE,
        REMOVE,
        REMOVE_THOROUGHLY,
        CLOSE,
        KILL
    }

    @TempDir
    Path directory;

    /** A kill leaves the pack unsealed, with the start of a record at its end. */
    @Property(tries = 60, seed = "21")
    void everyBlobThatWasWrittenAndNotRemovedIsReadAsItWas(@ForAll @Size(max = 25) List<Step> steps, @ForAll long seed)
            throws IOException {
        var home = new Home(Files.createTempDirectory("packs"));
        var random = new Random(seed);
        Map<Long, byte[]> live = new HashMap<>();
        var packs = new PackFiles(home);
        try {
            for (Step step : steps) {
                switch (step) {
                    case WRITE -> {
                        List<byte[]> blobs = Stream.generate(() -> noise(random, random.nextInt(3_000)))
                                .limit(random.nextInt(1, 9))
                                .toList();
                        Iterator<byte[]> next = blobs.iterator();
                        packs.write(blobs, ids -> {})
                                .forEach(id ->
                                        assertThat(live.put(id, next.next())).isNull());
                    }
                    case REMOVE, REMOVE_THOROUGHLY -> {
                        List<byte[]> before = List.copyOf(live.values());
                        live.values().removeIf(blob -> blob.length % 3 == 0);
                        packs.remove(
                                LongStream.of(packs.ids())
                                        .filter(id -> !live.containsKey(id))
                                        .sorted()
                                        .toArray(),
                                step == Step.REMOVE_THOROUGHLY);
                        if (step == Step.REMOVE_THOROUGHLY) {
                            assertThat(packs.ids()).containsExactlyInAnyOrder(Longs.toArray(live.keySet()));
                            byte[] stored = allBytes(home);
                            assertThat(before)
                                    .filteredOn(blob -> blob.length > 16)
                                    .allMatch(blob -> Bytes.indexOf(stored, blob) >= 0 == (blob.length % 3 != 0));
                        }
                    }
                    case CLOSE -> {
                        packs.close();
                        packs = new PackFiles(home);
                    }
                    case KILL -> {
                        for (Path file : files(home)) {
                            if (file.toString().endsWith(".open")) {
                                byte[] record = PackIndex.recordOf(0, noise(random, 500));
                                Files.write(
                                        file,
                                        random.nextBoolean()
                                                ? new byte[64]
                                                : Arrays.copyOf(record, random.nextInt(record.length)),
                                        StandardOpenOption.APPEND);
                            }
                        }
                        packs = new PackFiles(home);
                    }
                }
                Map<Long, byte[]> read = packs.read(live.keySet());
                live.forEach((id, blob) -> assertThat(read.get(id)).isEqualTo(blob));
            }
        } finally {
            packs.close();
            DirectoryDeleter.delete(home.directory());
        }
    }

    @Test
    void aDamagedBlobIsLeftOutAndADamagedIndexIsNotNeeded() throws IOException {
        var home = new Home(directory);
        List<Long> ids;
        try (var packs = new PackFiles(home)) {
            ids = packs.write(List.of(new byte[100], new byte[200], new byte[300]), given -> {});
        }
        Path pack = files(home).getFirst();
        byte[] bytes = Files.readAllBytes(pack);
        bytes[150] = 1;
        bytes[bytes.length - 1] ^= 1;
        Files.write(pack, bytes);

        try (var packs = new PackFiles(home)) {
            assertThat(packs.read(ids)).containsOnlyKeys(ids.getFirst(), ids.getLast());
        }
    }

    @Test
    void anotherProcessReadsWhilePacksGrowAreSealedAndAreRewritten() throws Exception {
        var home = new Home(directory);
        try (var writing = new PackFiles(home);
                var reading = new PackFiles(home);
                ExecutorService threads = Executors.newSingleThreadExecutor()) {
            Queue<Long> kept = new ConcurrentLinkedQueue<>();
            Future<?> rewrites = threads.submit(() -> {
                for (int round = 0; round < 40; round++) {
                    List<Long> ids = writing.write(List.of(new byte[10], new byte[20]), given -> {});
                    kept.add(ids.getLast());
                    if (round % 2 == 1) {
                        writing.remove(new long[] {ids.getFirst()}, true);
                    }
                }
                return null;
            });
            do {
                List<Long> ids = List.copyOf(kept);
                assertThat(reading.read(ids)).hasSameSizeAs(ids);
                assertThat(writing.read(ids)).hasSameSizeAs(ids);
            } while (!rewrites.isDone());
            rewrites.get();
        }
    }

    @Test
    void aFullPackIsSealedAndAnotherBegun() throws IOException {
        var home = new Home(directory);
        try (var packs = new PackFiles(home)) {
            List<Long> large = packs.write(Collections.nCopies(3, new byte[9 << 20]), given -> {});
            List<Long> many = packs.write(Collections.nCopies(40_000, new byte[1]), given -> {});

            assertThat(files(home)).hasSize(3);
            assertThat(packs.read(large)).hasSize(3);
            assertThat(packs.read(many)).hasSize(40_000);
        }
    }

    private static byte[] noise(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    private static List<Path> files(Home home) throws IOException {
        return Files.exists(home.blobs()) ? MoreFiles.listFiles(home.blobs()) : List.of();
    }

    private static byte[] allBytes(Home home) throws IOException {
        return ByteSource.concat(Lists.transform(files(home), MoreFiles::asByteSource))
                .read();
    }
}
