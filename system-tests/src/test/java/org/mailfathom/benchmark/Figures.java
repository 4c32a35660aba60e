package org.mailfathom.benchmark;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Table;
import com.google.common.collect.Tables;
import com.google.common.math.Quantiles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;

/** Collects what several runs have measured, and prints a table of the medians. */
final class Figures {
    enum Unit {
        SECONDS("%,.1f", "s"),
        MILLISECONDS("%,.1f", "ms"),
        MEGABYTES("%,.0f", "MB"),
        COUNT("%,.0f", "");

        private final String format;
        private final String symbol;

        Unit(String format, String symbol) {
            this.format = format;
            this.symbol = symbol;
        }

        private String number(double value) {
            return String.format(Locale.ROOT, this == SECONDS && value < 1 ? "%.2f" : format, value);
        }
    }

    record Row(String name, Unit unit) {}

    private final Table<Row, String, List<Double>> values =
            Tables.newCustomTable(new LinkedHashMap<>(), LinkedHashMap::new);

    void add(Row row, String contender, double value) {
        values.row(row).computeIfAbsent(contender, unused -> new ArrayList<>()).add(value);
        System.err.println(contender + ": " + row.name() + ": " + row.unit().number(value) + " " + row.unit().symbol);
    }

    void add(Row row, String contender, Duration time) {
        add(row, contender, time.toMillis() / 1e3);
    }

    double median(Row row, String contender) {
        return Quantiles.median().compute(values.get(row, contender));
    }

    /** A figure of several runs has its lowest and highest value in brackets. */
    void print(List<String> contenders) {
        System.out.println(
                "| | " + String.join(" | ", contenders) + " |\n|---" + "|---".repeat(contenders.size()) + "|");
        for (Row row : values.rowKeySet()) {
            System.out.println(contenders.stream()
                    .map(contender -> cell(row, contender))
                    .collect(joining(" | ", "| " + row.name() + " | ", " |")));
        }
    }

    private String cell(Row row, String contender) {
        List<Double> all = values.get(row, contender);
        if (all == null) {
            return "";
        }
        Unit unit = row.unit();
        String median = (unit.number(median(row, contender)) + " " + unit.symbol).strip();
        return all.size() == 1
                ? median
                : median + " (" + unit.number(Collections.min(all)) + " to " + unit.number(Collections.max(all)) + ")";
    }
}
