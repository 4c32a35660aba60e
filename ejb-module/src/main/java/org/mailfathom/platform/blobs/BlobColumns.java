package org.mailfathom.platform.blobs;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.mailfathom.platform.database.Database;

/**
 * Declares the columns in which a package keeps the ids of blobs. A blob that none of them names is removed. Implementations are
 * found by {@link ServiceLoader}, since {@code mfctl} reads them with no container.
 */
public interface BlobColumns {
    record Column(String table, String name) {}

    List<Column> columns();

    static List<Column> all() {
        return Streams.stream(ServiceLoader.load(BlobColumns.class, BlobColumns.class.getClassLoader()))
                .flatMap(declared -> declared.columns().stream())
                .toList();
    }

    /** The ids that any row names, in rising order. It is for a backup, whose schema may be an earlier one that lacks some columns. */
    static long[] namedIds(Database database) {
        // H2's own lower() follows the default locale, and in Turkish gives another letter for I.
        List<Column> existing = database.call(transaction -> transaction.list(
                "select table_name, column_name from information_schema.columns where table_schema = current_schema",
                row -> new Column(Ascii.toLowerCase(row.getString(1)), Ascii.toLowerCase(row.getString(2)))));
        LongStream.Builder ids = LongStream.builder();
        forEachId(database, all().stream().filter(existing::contains).toList(), ids);
        return ids.build().sorted().toArray();
    }

    static void forEachId(Database database, List<Column> columns, LongConsumer visitor) {
        for (Column column : columns) {
            database.run(transaction -> transaction.forEach(
                    "select %1$s from %2$s where %1$s is not null".formatted(column.name(), column.table()),
                    row -> visitor.accept(row.getLong(1))));
        }
    }
}
