package org.mailfathom.mail.mailbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.google.common.base.Splitter;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.config.MailPaths;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.DirectDatabase;
import org.mailfathom.platform.database.HomeDataSource;
import org.mailfathom.platform.database.SchemaMigrator;
import org.mailfathom.testing.Residue;

/**
 * Kills a {@link KilledWorker} 1,000 times at random points, and looks at the home after each kill. Each round starts on a home
 * of schema version 10. {@code -Dkills} gives another number.
 */
@Tag("slow")
class RandomKillsTest {
    private static final int KILLS_PER_ROUND = 10;

    @TempDir
    Path scratch;

    private final Multiset<String> seen = ConcurrentHashMultiset.create();

    @Test
    void noKillLosesOrDoublesAMailOrLeavesErasedBytes() throws Exception {
        Path released = releasedHome();
        saveClasses(released);
        int rounds = Integer.getInteger("kills", 1_000) / KILLS_PER_ROUND;
        try (ExecutorService lanes = Executors.newFixedThreadPool(2)) {
            List<Future<?>> results = IntStream.range(0, rounds)
                    .<Future<?>>mapToObj(seed -> lanes.submit(() -> new Round(seed).run(released)))
                    .toList();
            try {
                for (Future<?> result : results) {
                    result.get();
                }
            } finally {
                results.forEach(result -> result.cancel(false));
            }
        }
        System.out.println("Kills: " + seen);
        assertThat(seen.elementSet())
                .contains("in the upgrade", "in the migration", "after the migration", "after a compaction");
    }

    /** Loading classes is most of a worker's short life, so one that ends by itself saves them for the others. */
    private void saveClasses(Path released) throws IOException, InterruptedException {
        Path home = scratch.resolve("rehearsal");
        FileUtils.copyDirectory(released.toFile(), home.toFile());
        Process worker = startWorker("-XX:ArchiveClassesAtExit=", home, NumberedMail.RELEASED);
        try (BufferedReader output = worker.inputReader(UTF_8)) {
            assertThat(output.lines()
                            .filter(line -> line.startsWith("compacted") || line.startsWith("failed"))
                            .findFirst())
                    .get()
                    .asString()
                    .startsWith("compacted");
            worker.getOutputStream().close();
            output.transferTo(Writer.nullWriter());
        } finally {
            worker.destroyForcibly().waitFor();
        }
    }

    private Process startWorker(String archiveOption, Path home, int storedBelow) throws IOException {
        // Only the classes of jars that come before every directory are saved.
        String classPath = Splitter.on(File.pathSeparator)
                .splitToStream(System.getProperty("java.class.path"))
                .sorted(Comparator.comparing(entry -> !entry.endsWith(".jar")))
                .collect(joining(File.pathSeparator));
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        archiveOption + scratch.resolve("classes.jsa"),
                        "-Xlog:disable",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-XX:-UsePerfData",
                        "-Xmx256m",
                        "-Djava.io.tmpdir=" + Files.createDirectories(scratch.resolve("temporary")),
                        "-cp",
                        classPath,
                        KilledWorker.class.getName(),
                        home.toString(),
                        String.valueOf(storedBelow))
                .redirectErrorStream(true)
                .start();
    }

    private final class Round {
        private final Random random;
        private final Path home;
        private final Map<String, Integer> below =
                new HashMap<>(Map.of("stored", NumberedMail.RELEASED, "erased", 0, "compacted", 0));

        Round(int seed) {
            this.random = new Random(seed);
            this.home = scratch.resolve("round " + seed);
        }

        int run(Path released) throws Exception {
            FileUtils.copyDirectory(released.toFile(), home.toFile());
            for (int kill = 0; kill < KILLS_PER_ROUND; kill++) {
                int compactedBefore = below.get("compacted");
                List<String> said = runAndKill(
                        kill == 0 && random.nextBoolean()
                                ? "upgrading"
                                : kill == KILLS_PER_ROUND - 2
                                        ? "migrated"
                                        : kill == KILLS_PER_ROUND - 1 ? "compacted" : "working");
                for (String line : said) {
                    assertThat(line).as(String.join("\n", said)).doesNotStartWith("failed");
                    if (line.matches("(stored|erased|compacted) \\d+")) {
                        below.put(line.replaceAll(" .*", ""), Integer.valueOf(line.replaceAll(".* ", "")));
                    }
                }
                // The next worker meets the files just as the kill has left them.
                Path copy = scratch.resolve("copy of " + home.getFileName());
                FileUtils.copyDirectory(home.toFile(), copy.toFile());
                if (below.get("compacted") > compactedBefore) {
                    seen.add("after a compaction");
                    assertThat(Residue.of(new NumberedMail((below.get("compacted") - 8) / 10 * 10 + 7).word(), copy))
                            .as(home.toString())
                            .isEmpty();
                }
                boolean moved = verify(new Home(copy));
                seen.add(
                        !said.contains("working")
                                ? "in the upgrade"
                                : moved ? "after the migration" : "in the migration");
                DirectoryDeleter.delete(copy);
            }
            DirectoryDeleter.delete(home);
            return KILLS_PER_ROUND;
        }

        /** The kill comes a random time after a random step, so that a slow machine reaches the same points. */
        private List<String> runAndKill(String after) throws IOException, InterruptedException {
            Process worker = startWorker("-XX:SharedArchiveFile=", home, below.get("stored"));
            List<String> said = new ArrayList<>();
            try (BufferedReader output = worker.inputReader(UTF_8)) {
                boolean inTheUpgrade = after.equals("upgrading");
                int steps = after.equals("working") ? random.nextInt(5) : 0;
                for (boolean reached = false; !reached || steps-- > 0; ) {
                    String line = output.readLine();
                    assertThat(line).as(String.join("\n", said)).isNotNull();
                    assertThat(line).doesNotStartWith("failed");
                    said.add(line);
                    reached |= line.startsWith(after);
                }
                assertThat(worker.waitFor(random.nextInt(inTheUpgrade ? 1_500 : 100), TimeUnit.MILLISECONDS))
                        .isFalse();
                // Through the handle, which leaves the output open.
                worker.toHandle().destroyForcibly();
                worker.waitFor();
                output.lines().forEach(said::add);
            } finally {
                worker.destroyForcibly();
            }
            return said;
        }

        /** Says whether the migration has ended. */
        private boolean verify(Home copy) throws IOException, SQLException {
            Settings settings = SettingsFile.readWithoutSecrets(copy);
            SchemaMigrator.migrate(new HomeDataSource(settings));
            try (var database = new DirectDatabase(copy);
                    var blobs = new BlobStore(settings, database)) {
                Map<Long, NumberedMail> stored = new HashMap<>();
                database.run(transaction -> transaction.forEach(
                        "select id, message_id, (select count(*) from placement p where p.email_id = email.id) from email where account_id = ?",
                        row -> {
                            NumberedMail mail = NumberedMail.withId(row.getString(2));
                            stored.put(row.getLong(1), mail);
                            assertThat(row.getInt(3))
                                    .as("placements")
                                    .isEqualTo(mail.number() < NumberedMail.RELEASED ? 0 : 1);
                        },
                        NumberedMail.ACCOUNT));
                Set<NumberedMail> distinct = Set.copyOf(stored.values());
                assertThat(distinct).as("doubled in " + home).hasSameSizeAs(stored.values());
                assertThat(IntStream.range(0, below.get("stored")).mapToObj(NumberedMail::new))
                        .as("lost in " + home)
                        .allMatch(mail -> mail.isToBeErased() || distinct.contains(mail));
                assertThat(distinct)
                        .as("back in " + home)
                        .noneMatch(mail -> mail.isToBeErased() && mail.number() < below.get("erased"));
                List<Long> keys = database.call(transaction -> transaction.numbers("select id from email"));
                assertThat(new RawMailStore(settings, database, blobs).load(keys))
                        .as("damaged in " + home)
                        .hasSameSizeAs(keys)
                        .map(RawMail::examine)
                        .containsOnly(RawMail.Condition.WHOLE);
                database.call(transaction -> new EmailContentStore(blobs).byKey(transaction, stored.keySet()))
                        .forEach((key, content) -> assertThat(
                                        content.get().listFields().subject())
                                .isEqualTo(stored.get(key).word()));
                return database.call(transaction ->
                        transaction.numbers("select 1 from email_text limit 1").isEmpty());
            }
        }
    }

    /** The home that the release wrote, with an account more. */
    private Path releasedHome() throws IOException, SQLException {
        var home = new Home(scratch.resolve("released"));
        try (var zip = new ZipInputStream(getClass().getResourceAsStream("../home-of-schema-10.zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = home.directory().resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
        Files.writeString(home.configuration(), "accounts: [{id: " + NumberedMail.ACCOUNT + ", local: true}]");
        try (var database = new DirectDatabase(home)) {
            database.run(transaction -> transaction.update(
                    "insert into account (id, member_name, revision, local_only, parser) values (?, 'owner', 0, true, 1)",
                    NumberedMail.ACCOUNT));
            for (int number = 0; number < NumberedMail.RELEASED; number++) {
                storeAsReleased(home, database, new NumberedMail(number));
            }
        }
        assertThat(Residue.of(new NumberedMail(17).word(), home.directory())).contains("database");
        return home.directory();
    }

    private static void storeAsReleased(Home home, Database database, NumberedMail mail) throws IOException {
        byte[] bytes = mail.bytes();
        HashCode hash = Hashing.sha256().hashBytes(bytes);
        EmailId id = EmailId.of(NumberedMail.ACCOUNT, hash);
        DerivedEmailData derived =
                DerivedEmailData.of(NumberedMail.ACCOUNT, id, ByteSource.wrap(bytes), false, Instant.EPOCH);
        long key = 1_000_000_000L + mail.number();
        boolean large = bytes.length > StoredContent.MAX_INLINE_BYTES;
        if (large) {
            Path file = new MailPaths(home)
                    .largeMail()
                    .resolve(NumberedMail.ACCOUNT)
                    .resolve(hash.toString().substring(0, 2))
                    .resolve(hash + ".zst");
            Files.createDirectories(file.getParent());
            Files.write(file, Zstd.compress(bytes));
        }
        database.run(transaction -> {
            transaction.update(
                    """
                insert into email (id, account_id, public_id, sha256, size_bytes, thread_key, thread_id, message_id, sent_at, received_at, outline, revision, content_revision)
                values (?, ?, ?, ?, ?, ?, ?, ?, 0, 0, ?, 0, 0)""",
                    key,
                    NumberedMail.ACCOUNT,
                    id.value(),
                    hash.toString(),
                    bytes.length,
                    key,
                    derived.links().getFirst().value(),
                    derived.messageId(),
                    derived.listFields());
            transaction.update("insert into email_text values (?, ?)", key, MailCompression.compress(derived.parsed()));
            if (!large) {
                transaction.update("insert into email_bytes values (?, ?)", key, MailCompression.compress(bytes));
            }
        });
    }
}
