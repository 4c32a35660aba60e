package org.mailfathom.mail.mime.html;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jspecify.annotations.Nullable;

/** Puts the cells of tables into their rows and columns (HTML §4.9.12), whether tags or styles make the table. */
final class TableGrid {
    private static final int MAX_COLSPAN = 1_000;
    private static final int MIN_CELLS_OF_A_ROW_TABLE = 3;

    private final Function<Element, Box> boxes;
    private final Set<Element> placedRows = Sets.newIdentityHashSet();
    private final HtmlBudget budget;

    /** It takes the columns from {@code start} up to {@code end}, in the rows from {@code row} to {@code lastRow}. */
    record Cell(Element element, CellContent content, int row, int lastRow, int start, int end) {
        boolean isHeading() {
            return element.nameIs("th")
                    || (element.parent() instanceof Element line
                            && line.parent() instanceof Element group
                            && group.nameIs("thead"));
        }
    }

    TableGrid(Function<Element, Box> boxes, HtmlBudget budget) {
        this.boxes = boxes;
        this.budget = budget;
    }

    /**
     * The rows from this one to the end of its table, each with its own cells and those that reach into it from above.
     * There are none if the row has been placed before.
     */
    List<List<Cell>> placeFrom(Element first) {
        if (placedRows.contains(first)) {
            return List.of();
        }
        var rows = new ArrayList<List<Cell>>();
        Element group = first.parent();
        List<Cell> above = List.of();
        for (Element row : rowsFrom(first)) {
            List<Element> cells = placedRows.add(row) ? cellsOf(row) : List.of();
            int columns = boxes.apply(row).columns();
            for (List<Element> line : columns > 0 ? Lists.partition(cells, columns) : List.of(cells)) {
                if (budget.addCells(above.size())) {
                    above = place(line, rows.size(), Objects.equals(group, row.parent()) ? above : List.of());
                    group = row.parent();

                    rows.add(above);
                }
            }
        }
        return rows;
    }

    private List<Cell> place(List<Element> cells, int row, List<Cell> above) {
        var spanning = new ArrayDeque<Cell>();
        for (Cell cell : above) {
            if (cell.lastRow() >= row) {
                spanning.add(cell);
            }
        }
        var placed = new ArrayList<Cell>(cells.size() + spanning.size());
        int column = 0;
        for (Element cell : cells) {
            while (!spanning.isEmpty() && spanning.getFirst().start() <= column) {
                placed.add(spanning.removeFirst());
                column = Math.max(column, placed.getLast().end());
            }
            int height = span(cell, "rowspan");
            int end = column + Math.clamp(span(cell, "colspan"), 1, MAX_COLSPAN);
            int lastRow = height == 0 ? Integer.MAX_VALUE : row + Math.max(1, height) - 1;
            placed.add(new Cell(cell, new CellContent(cell, boxes), row, lastRow, column, end));
            column = end;
        }
        placed.addAll(spanning);
        return placed;
    }

    private static int span(Element cell, String attribute) {
        return cell.hasAttr(attribute) ? requireNonNullElse(HtmlAttributes.integer(cell, attribute), 1) : 1;
    }

    private List<Element> rowsFrom(Element first) {
        var rows = new ArrayList<Element>();
        Element parent = first.parent();
        if (display(first) != Display.ROW || parent == null) {
            // Cells that stand in no row make one, and so do those of each neighbour.
            rows.add(first);
            for (Element next = nextWithText(first);
                    next != null
                            && display(next) == display(first)
                            && display(first) != Display.GRID
                            && !cellsOf(next).isEmpty();
                    next = nextWithText(next)) {
                rows.add(next);
            }
            return rows;
        }
        Element table = display(parent) == Display.ROW_GROUP ? requireNonNullElse(parent.parent(), parent) : parent;
        addRows(table, rows);
        int width = rows.size() == 1 ? cellsOf(first).size() : 0;
        // Some receipts make a table of each row, or one of the headings and one of the rest.
        for (Element next = width >= MIN_CELLS_OF_A_ROW_TABLE ? nextWithText(table) : null;
                next != null && display(next) == Display.TABLE;
                next = nextWithText(next)) {
            var more = new ArrayList<Element>();
            addRows(next, more);
            if (more.isEmpty() || cellsOf(more.getFirst()).size() != width) {
                break;
            }
            rows.addAll(more);
        }
        return rows.subList(Math.max(0, rows.indexOf(first)), rows.size());
    }

    private void addRows(Element container, List<Element> rows) {
        for (Element child = container.firstElementChild(); child != null; child = child.nextElementSibling()) {
            if (display(child) == Display.ROW) {
                rows.add(child);
            } else if (display(child) == Display.ROW_GROUP) {
                addRows(child, rows);
            }
        }
    }

    /** None if the row has anything else to read. */
    private List<Element> cellsOf(Element row) {
        var cells = new ArrayList<Element>();
        for (Node child = row.firstChild(); child != null; child = child.nextSibling()) {
            if (child instanceof Element cell && display(cell) == Display.CELL) {
                cells.add(cell);
            } else if ((child instanceof Element other && other.hasText())
                    || (child instanceof TextNode text && !text.isBlank())) {
                return List.of();
            }
        }
        return cells;
    }

    private static @Nullable Element nextWithText(Element element) {
        Element next = element.nextElementSibling();
        return next == null || next.hasText() ? next : next.nextElementSibling();
    }

    private Display display(Element element) {
        return boxes.apply(element).display();
    }
}
