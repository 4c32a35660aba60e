package org.mailfathom.platform.database;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.SetMultimap;
import com.google.common.graph.Traverser;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Copies every row of one database into an empty one, of either kind. Both have this release's schema. */
public record DatabaseCopy(Transaction from, Transaction to) {
    private static final int BATCH_ROWS = 1_000;
    private static final int BATCH_BYTES = 8 << 20;

    /** Whether a database is empty, or holds data of this release. */
    public enum Content {
        /** No table, or this release's with no server ever run on them. */
        NOTHING,
        OF_THIS_RELEASE,
        SOMETHING_ELSE
    }

    /** Inspects a database, and changes nothing. */
    public static Content contentOf(Transaction database) {
        List<String> tables = tablesOf(database);
        if (tables.isEmpty()) {
            return Content.NOTHING;
        }
        if (!tables.containsAll(List.of("flyway_schema_history", "member", "server_key"))
                || !database.numbers(SchemaMigrator.LAST_VERSION).equals(List.of((long) SchemaMigrator.VERSION))) {
            return Content.SOMETHING_ELSE;
        }
        return database.numbers("select 1 from member union all select 1 from server_key")
                        .isEmpty()
                ? Content.NOTHING
                : Content.OF_THIS_RELEASE;
    }

    static List<String> tablesOf(Transaction database) {
        return database.list(
                "select table_name from information_schema.tables where table_schema = current_schema and table_type = 'BASE TABLE' order by 1",
                row -> nameAt(row, 1));
    }

    /** The tables to copy are listed from H2, because PostgreSQL may also hold its operator's own tables. */
    private Transaction catalog() {
        return from.isPostgres() ? to : from;
    }

    /** Call this first in the source's transaction, so that it reads one consistent snapshot. */
    public void run() {
        if (from.isPostgres()) {
            from.update("set transaction isolation level repeatable read");
        }
        inOrder().forEach(this::copy);
        for (String sequence : catalog()
                .list(
                        "select sequence_name from information_schema.sequences where sequence_schema = current_schema",
                        row -> nameAt(row, 1))) {
            if (!sequence.matches("(batch|system).*")) {
                to.update("alter sequence " + sequence + " restart with "
                        + from.numbers("select nextval('" + sequence + "')").getFirst());
            }
        }
    }

    /** Each table after those that it refers to. Flyway's, Batch's and the blob store's are each database's own. */
    private Set<String> inOrder() {
        SetMultimap<String, String> parents = HashMultimap.create();
        catalog().forEach("""
                select child.table_name, parent.table_name from information_schema.referential_constraints link
                join information_schema.table_constraints child on child.constraint_schema = link.constraint_schema and child.constraint_name = link.constraint_name
                join information_schema.table_constraints parent on parent.constraint_schema = link.unique_constraint_schema and parent.constraint_name = link.unique_constraint_name
                where link.constraint_schema = current_schema""", row -> parents.put(nameAt(row, 1), nameAt(row, 2)));
        List<String> tables = tablesOf(catalog()).stream()
                .filter(table -> !table.matches("(flyway|batch|blob)_.*"))
                .toList();
        return ImmutableSet.copyOf(Traverser.<String>forGraph(parents::get).depthFirstPostOrder(tables));
    }

    private void copy(String table) {
        List<String> columns = catalog()
                .list(
                        "select column_name from information_schema.columns where table_schema = current_schema and table_name in (?, ?) order by ordinal_position",
                        row -> nameAt(row, 1),
                        table,
                        Ascii.toUpperCase(table));
        String insert = "insert into " + table + " (" + String.join(", ", columns) + ") values (?"
                + ", ?".repeat(columns.size() - 1) + ")";
        List<@Nullable Object[]> batch = new ArrayList<>();
        var bytes = new AtomicLong();
        // Rows of a megabyte must not come a thousand at a time.
        from.stream(
                "select " + String.join(", ", columns) + " from " + table,
                table.matches(".*_(piece|input|chunk|text|revision)") ? 20 : 200,
                row -> {
                    @Nullable Object[] values = new Object[columns.size()];
                    for (int at = 0; at < values.length; at++) {
                        values[at] = row.getObject(at + 1);
                        bytes.addAndGet(values[at] instanceof byte[] many ? many.length : 0);
                    }
                    batch.add(values);
                    if (batch.size() == BATCH_ROWS || bytes.get() > BATCH_BYTES) {
                        to.batch(insert, batch, Function.identity());
                        batch.clear();
                        bytes.set(0);
                    }
                });
        to.batch(insert, batch, Function.identity());
    }

    /** H2's own {@code lower} follows the default locale, and in Turkish gives another letter for I. */
    private static String nameAt(ResultSet row, int column) throws SQLException {
        return Ascii.toLowerCase(row.getString(column));
    }
}
