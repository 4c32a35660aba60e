package org.mailfathom.platform.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Residue;

class H2DatabaseFileTest {
    @TempDir
    Path directory;

    private Home home;
    private H2DatabaseFile file;
    private DirectDatabase database;

    @BeforeEach
    void open() throws SQLException {
        home = new Home(directory.resolve("home"));
        file = H2DatabaseFile.of(home);
        database = new DirectDatabase(home);
        update("create table person (id bigint primary key, name varchar unique, text varchar)");
    }

    @AfterEach
    void close() throws SQLException {
        database.close();
    }

    @Test
    void theFileStaysNearItsRowsWhileTheyAreAddedAndShrinksWhenTheyGo() throws Exception {
        long largest = 0;
        for (int from = 0; from < 30_000; from += 300) {
            addPeople(from, 300, "kept");
            largest = Math.max(largest, file.sizeBytes());
        }
        assertThat(file.compact()).isTrue();
        assertThat(largest).isLessThan(file.sizeBytes() * 3 / 2 + 6_000_000);

        long full = file.sizeBytes();
        update("delete from person where id < 29000");
        TestServer.eventually(() -> {
            assertThat(file.shrink(true)).isFalse();
            assertThat(file.sizeBytes()).isLessThan(full / 3);
        });
        assertThat(count("person")).isEqualTo(1_000);
    }

    @Test
    void aCompactionLeavesNoByteOfADeletedRowInAnIndexOrAnywhereElse() throws Exception {
        addPeople(0, 5_000, "quillwort");
        addPeople(5_000, 5_000, "sundew");
        update("delete from person where id < 5000");
        assertThat(Residue.of("quillwort", home.directory())).containsExactly("database");

        assertThat(file.compact()).isTrue();

        assertThat(Residue.of("quillwort", home.directory())).isEmpty();
        assertThat(Residue.of("sundew", home.directory())).containsExactly("database");
        assertThat(count("person p where exists (select 1 from person o where o.name = p.name)"))
                .isEqualTo(5_000);
    }

    @Test
    void aCompactionDoesNotWaitForAnOpenTransactionNorUndoIt() throws Exception {
        addPeople(0, 100, "kept");
        try (Connection other = new HomeDataSource(home, null).getConnection()) {
            other.setAutoCommit(false);
            new Transaction(other).numbers("select count(*) from person");

            assertThat(file.compact()).isTrue();

            new Transaction(other).update("delete from person where id = 0");
            other.commit();
        }
        assertThat(count("person")).isEqualTo(99);
    }

    @Test
    void aQueryAmongManyKeysFindsEachRowOnce() {
        addPeople(0, 100, "kept");
        List<Long> keys = LongStream.range(0, 300).map(i -> i % 150).boxed().toList();

        List<Long> found = database.call(transaction ->
                transaction.listAmong("select id from person where id = any(?)", row -> row.getLong(1), keys));

        assertThat(found).containsExactlyInAnyOrderElementsOf(keys.subList(0, 100));
    }

    @Test
    void aFlushWaitsForTheCommitWhoseRowsCanAlreadyBeSeen() throws Exception {
        var flushing = new Thread(file::flush);
        try (var session = file.connect()) {
            session.store().endTransaction(() -> {
                flushing.start();
                TestServer.eventually(() -> assertThat(flushing.getState()).isEqualTo(Thread.State.WAITING));
            });
        }
        assertThat(flushing.join(Duration.ofMinutes(1))).isTrue();
    }

    @Test
    void aCopyHasEveryCommitAndNeedsNoJournal() throws Exception {
        addPeople(0, 100, "kept");
        var copy = new Home(directory.resolve("copy"));

        file.copyFileTo(H2DatabaseFile.of(copy).path());

        database.close();
        database = new DirectDatabase(copy);
        assertThat(count("person")).isEqualTo(100);
        assertThat(home.database().toFile().list()).containsExactly("mail.mv.db");
    }

    @Test
    void aJournalIsNotAppliedToAnotherFile() throws Exception {
        addPeople(0, 10, "early");
        Path early = directory.resolve("early");
        file.copyFileTo(early);
        addPeople(10, 10, "later");
        assertThat(file.compact()).isTrue();
        addPeople(20, 10, "last");
        try (var session = file.connect()) {
            session.store().journal.abandon();
            session.store().maps.closeImmediately();
        }

        Files.copy(early, file.path(), StandardCopyOption.REPLACE_EXISTING);

        assertThat(count("person")).isEqualTo(10);
    }

    @Test
    void aChangeOfTheSchemaThatDoesNotEndLeavesNothing() throws Exception {
        addPeople(0, 3_000, "kept");
        var killed = new Home(directory.resolve("killed"));

        assertThatThrownBy(() -> file.inOnePiece(() -> {
                    update("alter table person add column age int");
                    update("delete from person");
                    update("create table pet (id int)");
                    copyAsAKillLeavesIt(killed);
                    update("create table pet (id int)");
                }))
                .hasMessageContaining("create table pet");

        for (Home left : List.of(home, killed)) {
            database.close();
            database = new DirectDatabase(left);
            assertThat(count("person")).isEqualTo(3_000);
            assertThat(count("information_schema.columns where column_name = 'AGE' or table_name = 'PET'"))
                    .isZero();
        }
    }

    private void copyAsAKillLeavesIt(Home copy) {
        try {
            Files.createDirectories(copy.database());
            for (Path each : List.of(file.path(), H2JournalFilePath.journalOf(file.path()))) {
                Files.copy(each, copy.database().resolve(each.getFileName()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Their names are spread over the index. */
    private void addPeople(int from, int count, String word) {
        var random = new Random(from);
        database.run(transaction -> transaction.batch(
                "insert into person values (?, ?, ?)",
                IntStream.range(from, from + count).boxed().toList(),
                id -> Transaction.values(
                        id,
                        random.nextLong() + word,
                        new BigInteger(1_000, random).toString(Character.MAX_RADIX) + word)));
    }

    private void update(String sql) {
        database.run(transaction -> transaction.update(sql));
    }

    private long count(String rows) {
        return database.call(transaction -> transaction.numbers("select count(*) from " + rows))
                .getFirst();
    }
}
