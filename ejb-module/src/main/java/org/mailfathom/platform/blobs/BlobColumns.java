package org.mailfathom.platform.blobs;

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

    /** The ids that any row names, in rising order. */
    static long[] namedIds(Database database) {
        LongStream.Builder ids = LongStream.builder();
        forEachNamedId(database, ids);
        return ids.build().sorted().toArray();
    }

    /** A backup may ask this of an earlier schema, which lacks some columns. */
    static void forEachNamedId(Database database, LongConsumer visitor) {
        List<Column> existing = database.call(transaction -> transaction.list(
                "select lower(table_name), lower(column_name) from information_schema.columns where table_schema = current_schema",
                row -> new Column(row.getString(1), row.getString(2))));
        for (Column column : all().stream().filter(existing::contains).toList()) {
            database.run(transaction -> transaction.forEach(
                    "select %1$s from %2$s where %1$s is not null".formatted(column.name(), column.table()),
                    row -> visitor.accept(row.getLong(1))));
        }
    }
}
