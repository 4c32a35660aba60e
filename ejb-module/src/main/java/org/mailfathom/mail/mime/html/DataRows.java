package org.mailfathom.mail.mime.html;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Tells the rows of data, which read as one line each, from the tables that mail is laid out with. It lines up the
 * cells of such rows, without the columns that only make room.
 */
final class DataRows {
    private final Function<Element, Box> boxes;
    private final TableGrid grid;
    private final Map<Element, Row> rowsByCell = new IdentityHashMap<>();

    /**
     * One line.
     *
     * @param first the cell at which it is written
     * @param columns what stands in each, or null for nothing. A cell that spans rows is in each of them
     * @param aligned there are other rows, so that an empty column must keep its place
     */
    record Row(Element first, List<TableGrid.@Nullable Cell> columns, boolean aligned) {}

    DataRows(Function<Element, Box> boxes) {
        this.boxes = boxes;
        grid = new TableGrid(boxes);
    }

    /** The row of data that the cell is in, if any. Cells must be asked for in their order. */
    @Nullable
    Row of(Element cell) {
        Element row = cell.parent();
        if (row != null && (cell.nextElementSibling() != null || cell.hasAttr("rowspan"))) {
            examine(grid.placeFrom(row));
        }
        return rowsByCell.isEmpty() ? null : rowsByCell.get(cell);
    }

    private void examine(List<List<TableGrid.Cell>> rows) {
        var plain = new ArrayList<Integer>();
        int headings = -1;
        for (int row = 0; row < rows.size(); row++) {
            List<TableGrid.Cell> cells = rows.get(row);
            if (cells.size() > 1 && all(cells, row, CellContent::isShort)) {
                int texts = texts(cells);
                if (plain.isEmpty()
                        && headings < 0
                        && texts > 0
                        && rows.size() > 1
                        && cells.stream().anyMatch(DataRows::isHeading)) {
                    headings = row;
                }
                if (texts > 1 || row == headings) {
                    plain.add(row);
                }
            }
        }
        if (plain.isEmpty()) {
            return;
        }
        List<TableGrid.Cell> model = rows.get(plain.getFirst());
        Element sample = model.getLast().element();
        boolean sure = headings >= 0 || plain.size() > 1;
        if (!sure && isMarkedAsLayout(sample)) {
            return;
        }
        List<Integer> data =
                sure || !boxes.apply(sample).has(Box.Trait.FLEX_ITEM) ? dataRows(rows, plain, headings) : plain;
        lineUp(rows, data, headings >= 0);
    }

    /** The rows that are plainly data, and those that fit in among them. */
    private static List<Integer> dataRows(List<List<TableGrid.Cell>> rows, List<Integer> plain, int headings) {
        List<TableGrid.Cell> model = rows.get(plain.getFirst());
        var starts = new HashSet<Integer>();
        plain.forEach(row -> rows.get(row).stream()
                .filter(cell -> cell.content().hasText())
                .forEach(cell -> starts.add(cell.start())));
        var data = new ArrayList<Integer>();
        for (int row = 0; row < rows.size(); row++) {
            List<TableGrid.Cell> cells = rows.get(row);
            int texts = texts(cells);
            boolean sameShape = cells.size() == model.size();
            boolean fits;
            if (headings >= 0 && row >= headings && cells.size() > 1) {
                fits = all(cells, row, CellContent::fitsInALine);
            } else if (texts > 1) {
                fits = all(
                        cells,
                        row,
                        sameShape && row > plain.getFirst() ? CellContent::isModerate : CellContent::isShort);
            } else {
                // A lone value stays in its column, and a lone title or paragraph stays as it is.
                fits = texts == 1
                        && all(cells, row, CellContent::isShort)
                        && cells.stream()
                                .anyMatch(cell -> cell.content().hasText()
                                        && starts.contains(cell.start())
                                        && (sameShape || cell.start() > 0 || cell.lastRow() > cell.row()));
            }
            if (fits && cells.stream().anyMatch(cell -> cell.content().isFilled())) {
                data.add(row);
            }
        }
        return data;
    }

    private void lineUp(List<List<TableGrid.Cell>> rows, List<Integer> data, boolean headings) {
        var isData = new HashSet<>(data);
        List<List<TableGrid.Cell>> written = data.stream()
                .map(row -> rows.get(row).stream()
                        .filter(cell -> isData.contains(cell.row())
                                && (cell.content().isFilled()
                                        || (headings && cell.content().hasPicture())))
                        .toList())
                .toList();
        int[] starts = columnStarts(written);
        for (int i = 0; i < data.size() && grid.addSlots(starts.length); i++) {
            int number = data.get(i);
            List<TableGrid.@Nullable Cell> columns = new ArrayList<>(Collections.nCopies(starts.length, null));
            for (TableGrid.Cell cell : written.get(i)) {
                int found = Arrays.binarySearch(starts, cell.start());
                int column = found >= 0 ? found : -found - 2;
                columns.set(column, cell);
                // A heading names each column that it spans. A value stands only once, or it would be counted twice.
                while (isHeading(cell)
                        && number == data.getFirst()
                        && ++column < starts.length
                        && starts[column] < cell.end()) {
                    columns.set(column, cell);
                }
            }
            List<Element> own = rows.get(number).stream()
                    .filter(cell -> cell.row() == number)
                    .map(TableGrid.Cell::element)
                    .toList();
            if (!own.isEmpty()) {
                var row = new Row(own.getFirst(), columns, data.size() > 1);
                own.forEach(cell -> rowsByCell.put(cell, row));
            }
        }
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

    /** Whether each of the row's own cells is as wanted. */
    private static boolean all(List<TableGrid.Cell> cells, int row, Predicate<CellContent> wanted) {
        for (TableGrid.Cell cell : cells) {
            if (cell.row() == row && !wanted.test(cell.content())) {
                return false;
            }
        }
        return true;
    }

    /** A long cell from above, such as a sidebar, does not count. */
    private static int texts(List<TableGrid.Cell> cells) {
        int last = cells.stream().mapToInt(TableGrid.Cell::row).max().orElse(0);
        int texts = 0;
        for (TableGrid.Cell cell : cells) {
            texts += cell.content().hasText()
                            && (cell.row() == last || cell.content().isShort())
                    ? 1
                    : 0;
        }
        return texts;
    }

    private static boolean isHeading(TableGrid.Cell cell) {
        Element row = cell.element().parent();
        return cell.element().nameIs("th")
                || (row != null && row.parent() instanceof Element group && group.nameIs("thead"));
    }

    private boolean isMarkedAsLayout(Element cell) {
        Element table = cell.parent();
        while (table != null
                && boxes.apply(table).display().isOfTable()
                && boxes.apply(table).display() != Display.TABLE) {
            table = table.parent();
        }
        return table != null
                && (table.attr("role").equalsIgnoreCase("presentation")
                        || table.attr("role").equalsIgnoreCase("none"));
    }
}
