package org.mailfathom.contacts;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.Caller;
import org.mailfathom.access.Credentials;
import org.mailfathom.database.Database;
import org.mailfathom.kernel.Component;
import org.mailfathom.mime.Traits;
import org.mailfathom.review.Action;
import org.mailfathom.review.ActionErasure;
import org.mailfathom.review.ActionKind;
import org.mailfathom.review.ActionRows;
import org.mailfathom.review.ActionState;
import org.mailfathom.review.Attempt;
import org.mailfathom.review.Bulk;
import org.mailfathom.review.ChunkRows;
import org.mailfathom.review.Conclusion;
import org.mailfathom.review.Headline;
import org.mailfathom.review.Item;
import org.mailfathom.review.Lane;
import org.mailfathom.review.Manner;
import org.mailfathom.review.Outcome;
import org.mailfathom.review.Setback;
import org.mailfathom.review.Showing;

/** Imports a file's people, a chunk at a time. */
@Component
public final class ImportAction implements ActionKind<ImportAction.Frozen> {
    static final String NAME = "import";
    private static final int SHOWN = 20;
    private static final Setback EXISTS =
            new Setback("exists", "In the book already, and left as it is. With a list given, it is on that.");
    private static final Setback ERASED =
            new Setback("erased", "Erased from the book before, and so not imported. Enter such a person by hand.");

    /** {@code report} is as it was when it was asked for. */
    public record Frozen(String fileName, @Nullable ContactList list, ImportReport report) {}

    static final class Row extends Item {
        @Nullable
        Person person;

        static Row of(Person person) {
            var row = new Row();
            row.person = person;
            return row;
        }

        @Override
        protected boolean isInFlight() {
            return false;
        }
    }

    private final Database database;
    private final Credentials credentials;
    private final Erasures erasures;
    private final Clock clock;

    @Inject
    public ImportAction(Database database, Credentials credentials, Erasures erasures, Clock clock) {
        this.database = database;
        this.credentials = credentials;
        this.erasures = erasures;
        this.clock = clock;
    }

    static Showing.Fact people(String label, List<Person> first, int all) {
        List<Showing.Line> lines = new ArrayList<>(Lists.transform(
                first, person -> new Showing.Line(person.preferredAddress(), person.displayName(), null)));
        if (all > first.size()) {
            lines.add(new Showing.Line("and " + (all - first.size()) + " more", null, null));
        }
        return new Showing.Fact(label, lines);
    }

    /** An import that is waiting holds its people. One that is under way passes over whoever is erased, and forgets them at its end. */
    static void forgetThoseWith(Book book, Set<String> addressKeys, Instant now) {
        Set<String> holding = new HashSet<>();
        for (Action action : new ActionRows(book.transaction())
                .where(
                        "state = 'AWAITING_REVIEW' and lane = 'LOCAL' and kind = ? and member_name = ?",
                        NAME,
                        book.member())) {
            new ChunkRows(book.transaction(), action.id()).forEach(Row[].class, chunk -> {
                if (chunk.items().stream()
                        .anyMatch(row -> !Collections.disjoint(
                                addressKeys, requireNonNull(row.person).addressKeys()))) {
                    holding.add(action.id().value());
                }
            });
        }
        new ActionErasure(book.transaction(), now).forget(holding);
    }

    @Override
    public Traits<Frozen> traits() {
        return new Traits<>(NAME, "Import contacts", Frozen.class, Lane.LOCAL, Manner.IN_STEPS, Duration.ofDays(1));
    }

    @Override
    public Headline headline(Frozen frozen) {
        return new Headline(
                traits().title(),
                frozen.report().added() + " new people from " + frozen.fileName(),
                "Approve and import");
    }

    @Override
    public Showing show(Action action, Frozen frozen) {
        ImportReport report = frozen.report();
        List<Person> first = new ArrayList<>();
        database.run(transaction -> new ChunkRows(transaction, action.id())
                .load(0, Row[].class)
                .ifPresent(chunk ->
                        chunk.items().stream().limit(SHOWN).forEach(row -> first.add(requireNonNull(row.person)))));
        return Showing.of(Stream.of(
                        Showing.Fact.of("File", frozen.fileName()),
                        Showing.Fact.of(
                                "Onto the list",
                                frozen.list() instanceof ContactList list ? List.of(list.name()) : List.of()),
                        Showing.Fact.of("Rows", report.inWords()),
                        people("People", first, report.rows() - report.bad()),
                        Showing.Fact.of(
                                "Bad rows",
                                report.badRows().stream()
                                        .limit(SHOWN)
                                        .map(row -> "Line " + row.line() + ": " + row.cause())
                                        .toList()))
                .filter(fact -> !fact.lines().isEmpty())
                .toList());
    }

    @Override
    public Conclusion run(Attempt<Frozen> attempt) {
        Bulk<Row> bulk = attempt.bulk(Row[].class);
        Caller.Credential caller =
                credentials.behind(attempt.action().terms().requester()).orElseThrow();
        String listId = attempt.frozen().list() instanceof ContactList list ? list.listId() : null;
        if (listId != null
                && database.call(transaction ->
                                Book.of(transaction, caller).lists().find(listId))
                        .isEmpty()) {
            return Outcome.ended(ActionState.STALE, Setback.sourceChanged("The list has been deleted."));
        }
        List<Row> rows = bulk.open();
        List<Person> people = Lists.transform(rows, row -> requireNonNull(row.person));
        List<Intake.Fate> fates =
                database.call(transaction -> new Intake(Book.of(transaction, caller), erasures).judge(people));
        Streams.forEachPair(rows.stream(), fates.stream(), (row, fate) -> {
            switch (fate) {
                case NEW -> bulk.complete(row);
                case EXISTS -> bulk.skip(row, EXISTS);
                case ERASED -> bulk.skip(row, ERASED);
            }
        });
        if (!rows.isEmpty()) {
            // If the book has changed in between, nothing commits and the chunk is taken again.
            bulk.save(transaction -> Preconditions.checkState(
                    new Intake(Book.of(transaction, caller).locked(), erasures)
                            .takeIn(people, listId, clock.instant())
                            .equals(fates)));
        }
        return bulk.conclude(Setback.UNREACHABLE, clock.instant());
    }
}
