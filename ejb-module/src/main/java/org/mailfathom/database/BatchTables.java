package org.mailfathom.database;

import java.util.List;
import java.util.Set;

/** Jakarta Batch's record of its executions, which it never prunes. Each job has a row of ours, so none is needed later. */
public final class BatchTables {
    /** Each before those that it refers to. */
    private static final List<String> NAMES = List.of(
            "checkpointdata",
            "stepstatus",
            "jobstatus",
            "stepexecutioninstancedata",
            "executioninstancedata",
            "jobinstancedata");

    private BatchTables() {}

    /** Only while no execution runs. Batch makes its tables when it is first used. */
    public static void clear(Transaction transaction) {
        Set<String> present = Set.copyOf(transaction.list(
                "select lower(table_name) from information_schema.tables where table_schema = current_schema",
                row -> row.getString(1)));
        NAMES.stream()
                .map(name -> "batch_" + name)
                .filter(present::contains)
                .forEach(table -> transaction.update("delete from " + table));
    }
}
