package org.mailfathom.web.console;

import static java.util.stream.Collectors.toUnmodifiableSet;

import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mailfathom.audit.AuditEvent;
import org.mailfathom.connections.Activity;
import org.mailfathom.kernel.Permission;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mcp.Tool;
import org.mailfathom.mcp.ToolCatalog;

/** One connection: what it may do, a chart of its calls, and what it read, changed and was refused. */
record ActivityPage(
        ConnectionCard card,
        DayChart chart,
        List<Line> lines,
        @Nullable String older) implements Page {

    private static final Set<String> READING = ToolCatalog.declarations().stream()
            .filter(tool -> tool.effect() == Tool.Effect.READ_ONLY)
            .map(Tool::name)
            .collect(toUnmodifiableSet());

    enum Kind {
        READ("Read", "open"),
        CHANGED("Change", "warn"),
        REFUSED("Refused", "bad");

        final String word;
        final String tone;

        Kind(String word, String tone) {
            this.word = word;
            this.tone = tone;
        }

        static Kind of(String operation, String outcome) {
            return !outcome.equals(AuditEvent.OK) ? REFUSED : READING.contains(operation) ? READ : CHANGED;
        }
    }

    record Line(
            String at,
            String status,
            String tone,
            String operation,
            String detail,
            List<String> subjects,
            List<String> actionIds) {}

    static ActivityPage of(ConnectionCard card, Activity.Timeline timeline, ZoneId zone) {
        Table<LocalDate, Kind, Long> counts = TreeBasedTable.create();
        timeline.calls()
                .forEach(calls -> counts.row(calls.day())
                        .merge(Kind.of(calls.operation(), calls.outcome()), calls.count(), Long::sum));
        return new ActivityPage(
                card,
                DayChart.of(
                        "Calls on each day",
                        counts,
                        List.of(Kind.values()),
                        timeline.today(),
                        Activity.DAYS,
                        ActivityPage::labelOf),
                timeline.events().stream().map(event -> lineOf(event, zone)).toList(),
                timeline.nextCursor());
    }

    @Override
    public String template() {
        return "activity";
    }

    @Override
    public String title() {
        return card.name();
    }

    private static String labelOf(Kind kind, long count) {
        return Words.count(
                count,
                switch (kind) {
                    case READ -> "read";
                    case CHANGED -> "change";
                    case REFUSED -> "refusal";
                });
    }

    private static Line lineOf(Activity.Event event, ZoneId zone) {
        Kind kind = Kind.of(event.operation(), event.outcome());
        String detail = kind != Kind.REFUSED
                ? event.emailCount() == 0 ? "" : Words.count(event.emailCount(), "mail")
                : Optional.ofNullable(event.permission())
                        .flatMap(Permission::named)
                        .map(missing -> "It may not " + missing.meaning())
                        .orElse(
                                event.outcome().equals(AuditEvent.REFUSED)
                                        ? "It may not do that"
                                        : Words.capital(event.outcome().replace('_', ' ')));
        return new Line(
                Words.moment(event.at(), zone),
                kind.word,
                kind.tone,
                event.operation().equals("unknown")
                        ? "A tool that does not exist"
                        : Words.capital(event.operation().replace('_', ' ')),
                detail,
                event.subjects().stream()
                        .map(subject -> subject.isEmpty() ? "(no subject)" : Texts.abbreviated(subject, 120))
                        .toList(),
                event.actionIds());
    }
}
