package org.mailfathom.mail.mime.html;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The columns of a table that are written, without those that only make room. */
final class TableColumns {
    private final int[] starts;

    /** Takes the filled cells of each row. */
    TableColumns(List<List<TableGrid.Cell>> rows) {
        starts = columnStarts(rows);
    }

    int count() {
        return starts.length;
    }

    /** What stands in each column, of a row's filled cells. Null is nothing. */
    List<TableGrid.@Nullable Cell> arrange(List<TableGrid.Cell> cells, boolean firstRow) {
        var columns = new ArrayList<TableGrid.@Nullable Cell>(starts.length);
        while (columns.size() < starts.length) {
            columns.add(null);
        }
        for (TableGrid.Cell cell : cells) {
            int found = Arrays.binarySearch(starts, cell.start());
            int column = found >= 0 ? found : -found - 2;
            columns.set(column, cell);
            if (column == 0 && cells.size() == 1 && cell.end() > starts[starts.length - 1]) {
                return columns.subList(0, 1); // a title across all columns
            }
            // A heading names each column that it spans. A value stands only once, or it would be counted twice.
            while (firstRow && cell.isHeading() && ++column < starts.length && starts[column] < cell.end()) {
                columns.set(column, cell);
            }
        }
        return columns;
    }

    /**
     * Where the columns that are written begin. Neighbours are one column if a cell spans both and no row fills both,
     * as when a heading stands over a spacer and an amount.
     */
    private static int[] columnStarts(List<List<TableGrid.Cell>> rows) {
        var ends = new TreeMap<Integer, Integer>();
        var nearestBefore = new HashMap<Integer, Integer>();
        for (List<TableGrid.Cell> row : rows) {
            int before = -1;
            for (TableGrid.Cell cell : row) {
                ends.merge(cell.start(), cell.end(), Math::max);
                nearestBefore.merge(cell.start(), before, Math::max);
                before = cell.start();
            }
        }
        var starts = new ArrayList<Integer>();
        int reach = 0;
        for (Map.Entry<Integer, Integer> span : ends.entrySet()) {
            int start = span.getKey();
            if (starts.isEmpty() || start >= reach || nearestBefore.getOrDefault(start, -1) >= starts.getLast()) {
                starts.add(start);
                reach = 0;
            }
            reach = Math.max(reach, span.getValue());
        }
        return Ints.toArray(starts);
    }
}
