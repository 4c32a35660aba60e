package org.mailfathom.platform.database;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.h2.mvstore.MVStore;
import org.h2.value.VersionedValue;
import org.mailfathom.platform.config.Home;

/**
 * A load on H2 whose every transaction can be checked. Each writer adds and deletes entries with random keys, and keeps their
 * count and sum in a row of its own. Run as a program, it writes and compacts until it is killed, and prints each commit.
 */
final class Ledger {
    static final int WRITERS = 3;

    private final Home home;
    private final H2DatabaseFile file;

    Ledger(Home home) {
        this.home = home;
        this.file = H2DatabaseFile.of(home);
    }

    public static void main(String[] arguments) throws Exception {
        var ledger = new Ledger(new Home(Path.of(arguments[0])));
        try (Connection keptOpen = ledger.connect()) {
            ledger.createTables(keptOpen);
            List<CompletableFuture<Void>> threads = ledger.start(
                    Long.parseLong(arguments[1]),
                    () -> true,
                    (writer, commit) -> System.out.println(writer + " " + commit));
            CompletableFuture.anyOf(threads.toArray(CompletableFuture[]::new))
                    .whenComplete((never, failure) -> {
                        System.err.println(Throwables.getStackTraceAsString(failure));
                        Runtime.getRuntime().halt(1);
                    })
                    .join();
        }
    }

    Connection connect() throws SQLException {
        Connection connection = new HomeDataSource(home, null).getConnection();
        connection.setAutoCommit(false);
        return connection;
    }

    /** As a migration does it. */
    void createTables(Connection connection) throws SQLException {
        var sql = new Transaction(connection);
        if (!sql.numbers("select 1 from information_schema.tables where table_name = 'TOTAL'")
                .isEmpty()) {
            return;
        }
        file.inOnePiece(() -> {
            sql.update("create table total (writer int primary key, commits bigint, entries bigint, amount bigint)");
            sql.update("insert into total select x - 1, 0, 0, 0 from system_range(1, ?)", WRITERS);
            sql.update("create sequence entry_ids");
            sql.update(
                    "create table entry (id bigint primary key, writer int, amount bigint, name varchar unique, text varchar)");
            sql.update("create index entry_by_amount on entry (writer, amount)");
        });
    }

    /** Starts the writers, and a thread that shrinks and compacts the file.  */
    List<CompletableFuture<Void>> start(long seed, BooleanSupplier goesOn, BiConsumer<Integer, Long> committed) {
        List<CompletableFuture<Void>> threads = new ArrayList<>();
        for (int i = 0; i < WRITERS; i++) {
            int writer = i;
            threads.add(inThread(() -> write(writer, new Random(seed * WRITERS + writer), goesOn, committed)));
        }
        threads.add(inThread(() -> {
            for (var random = new Random(seed); goesOn.getAsBoolean(); ) {
                if (random.nextBoolean()) {
                    file.compact();
                } else {
                    file.shrink(true);
                }
            }
        }));
        return threads;
    }

    /** Every transaction is there whole or not at all, in the table and in each index, and those commits are among them. */
    void check(long[] acknowledged) throws SQLException {
        try (Connection connection = connect()) {
            createTables(connection);
            var sql = new Transaction(connection);
            for (int writer = 0; writer < WRITERS; writer++) {
                assertThat(sql.numbers("select commits from total where writer = ?", writer)
                                .getFirst())
                        .isGreaterThanOrEqualTo(acknowledged[writer]);
                List<Long> amounts = sql.numbers("select amount from entry use index () where writer = ?", writer);
                assertThat(sql.numbers("select entries from total where writer = ?", writer))
                        .containsExactly((long) amounts.size());
                assertThat(sql.numbers("select amount from total where writer = ?", writer))
                        .containsExactly(
                                amounts.stream().mapToLong(Long::longValue).sum());
                assertThat(sql.numbers("select amount from entry where writer = ? order by writer, amount", writer))
                        .isEqualTo(amounts.stream().sorted().toList());
            }
            assertThat(sql.numbers(
                            "select count(*) from entry e where exists (select 1 from entry o where o.name = e.name)"))
                    .isEqualTo(sql.numbers("select sum(entries) from total"));
            connection.rollback();
            assertThat(uncommittedValues()).isZero();
        }
    }

    /** SQL shows such a value only to a transaction that happens to get the number of the one that wrote it. */
    private long uncommittedValues() throws SQLException {
        try (var session = file.connect()) {
            MVStore maps = session.store().maps;
            return maps.getMapNames().stream()
                    .filter(name -> name.startsWith("table.") || name.startsWith("index."))
                    .flatMap(name -> maps.openMap(name).values().stream())
                    .filter(value -> !((VersionedValue<?>) value).isCommitted())
                    .count();
        }
    }

    private void write(int writer, Random random, BooleanSupplier goesOn, BiConsumer<Integer, Long> committed)
            throws SQLException {
        try (Connection connection = connect()) {
            var sql = new Transaction(connection);
            while (goesOn.getAsBoolean()) {
                long commit = sql.numbers("select commits + 1 from total where writer = ?", writer)
                        .getFirst();
                List<Long> added = random.longs(1 + random.nextInt(writer == 0 ? 200 : 5), 0, 1_000_000)
                        .boxed()
                        .toList();
                sql.batch(
                        "insert into entry values (nextval('entry_ids'), ?, ?, ?, ?)",
                        added,
                        amount -> Transaction.values(
                                writer, amount, UUID.randomUUID().toString(), "x".repeat(random.nextInt(400))));
                long from = random.nextInt(1_000_000);
                List<Long> deleted = sql.numbers(
                        "select amount from old table (delete from entry where writer = ? and amount between ? and ?)",
                        writer,
                        from,
                        from + 40_000);
                sql.update(
                        "update total set commits = ?, entries = entries + ?, amount = amount + ? where writer = ?",
                        commit,
                        added.size() - deleted.size(),
                        added.stream().mapToLong(Long::longValue).sum()
                                - deleted.stream().mapToLong(Long::longValue).sum(),
                        writer);
                if (random.nextInt(10) == 0) {
                    connection.rollback();
                } else {
                    connection.commit();
                    committed.accept(writer, commit);
                }
            }
        }
    }

    private static CompletableFuture<Void> inThread(H2Store.Work<Exception> work) {
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        work.run();
                    } catch (Exception e) {
                        throw new CompletionException(e);
                    }
                },
                task -> new Thread(task).start());
    }
}
