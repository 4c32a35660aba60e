package org.mailfathom.platform.erasure;

import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.mailfathom.platform.database.Transaction;

/** Finds and deletes an owner's rows in all declared tables. It uses SQL, since {@code mfctl} runs it with no container. */
public record OwnedRows(Transaction transaction) {
    private static final List<OwnedTable> TABLES =
            ServiceLoader.load(OwnedTables.class, OwnedTables.class.getClassLoader()).stream()
                    .flatMap(declaration -> declaration.get().tables().stream())
                    .toList();

    public boolean existForMember(String member) {
        return existForResource(OwnedTable.MEMBER, member);
    }

    /** Whether any of its rows blocks the reuse of its id. */
    public boolean existForResource(String kind, String id) {
        return tablesOf(kind)
                .filter(table -> table.blocksReuse)
                .anyMatch(table -> !transaction
                        .numbers("select 1 from " + rowsOf(table) + " and " + table.inUse + " limit 1", id)
                        .isEmpty());
    }

    /** The row counts for the preview of a member's erasure, by their field names. */
    public Map<String, Long> countForMember(String member) {
        Map<String, Long> counts = new TreeMap<>();
        tablesOf(OwnedTable.MEMBER).forEach(table -> {
            if (table.countedAs instanceof String field) {
                counts.put(
                        field,
                        transaction
                                .numbers("select count(*) from " + rowsOf(table), member)
                                .getFirst());
            }
        });
        return counts;
    }

    public void moveFromDefaultOwner(String defaultOwner, String member) {
        tablesOf(OwnedTable.MEMBER)
                .filter(table -> table.followsDefaultOwner)
                .forEach(table -> transaction.update(
                        "update " + table.name + " set member_name = ? where " + table.condition,
                        member,
                        defaultOwner));
        // The indexes of the apps hold the names of the owners.
        transaction.update("""
                insert into search_change (document_type, id, document_key, changed_at)
                select document_type, nextval('search_change_ids'), document_key, changed_at from search_document""");
    }

    public void deleteForMember(String member) {
        deleteForResource(OwnedTable.MEMBER, member);
    }

    public void deleteForResource(String kind, String id) {
        // The erasure's observers may have changed entities.
        transaction.entities().flush();
        tablesOf(kind)
                .filter(table -> !table.keepsRows)
                .forEach(table -> transaction.update("delete from " + rowsOf(table), id));
    }

    private static Stream<OwnedTable> tablesOf(String ownerKind) {
        return TABLES.stream().filter(table -> table.ownerKind.equals(ownerKind));
    }

    private static String rowsOf(OwnedTable table) {
        return table.name + " where " + table.condition;
    }
}
