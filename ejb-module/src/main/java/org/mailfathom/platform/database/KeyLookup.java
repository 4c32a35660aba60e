package org.mailfathom.platform.database;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Runs a query whose one parameter is a long list of keys, as in {@code id = any(?)}. H2 compares each row that it finds with each
 * of the keys, so it is given a few at a time. The query must treat each key alone: an order holds only among the rows of one key.
 */
public final class KeyLookup {
    private static final int KEYS_PER_H2_QUERY = 50;
    private static final int KEYS_PER_POSTGRES_QUERY = 10_000;

    private KeyLookup() {}

    public static void forEach(
            Transaction transaction, String sql, Transaction.RowVisitor visitor, Collection<?> keys) {
        int size = transaction.isPostgres() ? KEYS_PER_POSTGRES_QUERY : KEYS_PER_H2_QUERY;
        for (List<?> some : Lists.partition(ImmutableSet.copyOf(keys).asList(), size)) {
            transaction.forEach(sql, visitor, some);
        }
    }

    public static <T> List<T> list(
            Transaction transaction, String sql, Transaction.RowMapper<T> reader, Collection<?> keys) {
        List<T> found = new ArrayList<>();
        forEach(transaction, sql, row -> found.add(reader.read(row)), keys);
        return found;
    }
}
