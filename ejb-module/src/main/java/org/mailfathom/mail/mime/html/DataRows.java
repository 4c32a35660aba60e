package org.mailfathom.mail.mime.html;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Tells the rows of data, which read as one line each, from the tables that mail is laid out with.
 */
final class DataRows {
    private final Function<Element, Box> boxes;
    private final HtmlBudget budget;
    private final TableGrid grid;
    private final Map<Element, Row> rowsByCell = new HashMap<>();

    /**
     * One line.
     *
     * @param first the cell at which it is written
     * @param columns what stands in each, or null for nothing. A cell that spans rows is in each of them
     * @param aligned there are other rows, so that an empty column must keep its place
     */
    record Row(Element first, List<TableGrid.@Nullable Cell> columns, boolean aligned) {}

    DataRows(Function<Element, Box> boxes, HtmlBudget budget) {
        this.boxes = boxes;
        this.budget = budget;
        grid = new TableGrid(boxes, budget);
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
            if (cells.size() > 1 && plain.isEmpty() && rows.size() > 1 && areHeadings(cells, row)) {
                headings = row;
                plain.add(row);
            } else if (cells.size() > 1 && all(cells, row, CellContent::isShort) && texts(cells) > 1) {
                plain.add(row);
            }
        }
        if (plain.isEmpty()) {
            return;
        }
        List<TableGrid.Cell> model = rows.get(plain.getFirst());
        Element sample = model.getLast().element();
        boolean sure = headings >= 0 || plain.size() > 1;
        if (!sure && isMarkedAsLayout(tableOf(sample))) {
            return;
        }
        List<Integer> data =
                sure || !boxes.apply(sample).has(Box.Trait.FLEX_ITEM) ? dataRows(rows, plain, headings) : plain;
        lineUp(rows, data, headings >= 0);
    }

    /** Word, Excel and Gmail write no th. The first row of their tables is told by the borders that are drawn. */
    private boolean areHeadings(List<TableGrid.Cell> cells, int row) {
        boolean marked = false;
        for (TableGrid.Cell cell : cells) {
            marked |= cell.isHeading();
        }
        if ((!marked && row > 0) || texts(cells) < (marked ? 1 : 2) || !all(cells, row, CellContent::isLikeAHeading)) {
            return false;
        }
        Element table = tableOf(cells.getFirst().element());
        return !isMarkedAsLayout(table)
                && (marked || requireNonNullElse(HtmlAttributes.integer(table, "border"), 0) > 0);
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
                boolean inColumns = sameShape
                        || (plain.size() > 1 && cells.stream().allMatch(cell -> starts.contains(cell.start())));
                fits = all(
                        cells,
                        row,
                        inColumns && row > plain.getFirst() ? CellContent::isModerate : CellContent::isShort);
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
        // A picture below the words of the first row may be a tick. Elsewhere it is a spacer or an ornament.
        Set<Integer> named = data.stream()
                .limit(1)
                .flatMap(row -> rows.get(row).stream())
                .filter(cell -> cell.content().hasText())
                .map(TableGrid.Cell::start)
                .collect(Collectors.toSet());
        List<List<TableGrid.Cell>> written = data.stream()
                .map(row -> rows.get(row).stream()
                        .filter(cell -> isData.contains(cell.row())
                                && (cell.content().isFilled()
                                        || (cell.content().hasPicture() && (headings || named.contains(cell.start())))))
                        .toList())
                .toList();
        var columns = new TableColumns(written);
        for (int i = 0; i < data.size() && budget.addCells(columns.count()); i++) {
            int number = data.get(i);
            List<Element> own = rows.get(number).stream()
                    .filter(cell -> cell.row() == number)
                    .map(TableGrid.Cell::element)
                    .toList();
            if (!own.isEmpty()) {
                var row = new Row(own.getFirst(), columns.arrange(written.get(i), i == 0), data.size() > 1);
                own.forEach(cell -> rowsByCell.put(cell, row));
            }
        }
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
        int last = 0;
        for (TableGrid.Cell cell : cells) {
            last = Math.max(last, cell.row());
        }
        int texts = 0;
        for (TableGrid.Cell cell : cells) {
            texts += cell.content().hasText()
                            && (cell.row() == last || cell.content().isShort())
                    ? 1
                    : 0;
        }
        return texts;
    }

    /** The cell's table, or else the outermost part of one that it stands in. */
    private Element tableOf(Element cell) {
        Element table = cell;
        while (boxes.apply(table).display() != Display.TABLE
                && table.parent() instanceof Element parent
                && boxes.apply(parent).display().isOfTable()) {
            table = parent;
        }
        return table;
    }

    private static boolean isMarkedAsLayout(Element table) {
        return table.attr("role").equalsIgnoreCase("presentation")
                || table.attr("role").equalsIgnoreCase("none");
    }
}
