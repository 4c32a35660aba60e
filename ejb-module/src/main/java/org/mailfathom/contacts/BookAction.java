package org.mailfathom.contacts;

import static java.util.Objects.requireNonNullElse;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.mailfathom.access.Credentials;
import org.mailfathom.database.Database;
import org.mailfathom.database.ServerKey;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.Component;
import org.mailfathom.mime.Traits;
import org.mailfathom.review.Action;
import org.mailfathom.review.ActionKind;
import org.mailfathom.review.ActionState;
import org.mailfathom.review.Attempt;
import org.mailfathom.review.Conclusion;
import org.mailfathom.review.Counts;
import org.mailfathom.review.Headline;
import org.mailfathom.review.Lane;
import org.mailfathom.review.Manner;
import org.mailfathom.review.Outcome;
import org.mailfathom.review.Setback;
import org.mailfathom.review.Showing;
import org.mailfathom.review.Soundness;

/** A change to the contact book that waits for a person, and every erasure that a tool asks for. */
@Component
public final class BookAction implements ActionKind<BookChange> {
    static final String NAME = "contact";

    private static final Setback CHANGED =
            Setback.sourceChanged("The contact, or the holder of one of its addresses, has changed since.");

    private final Database database;
    private final Credentials credentials;
    private final Erasures erasures;
    private final ServerKey serverKey;
    private final Clock clock;

    @Inject
    public BookAction(Database database, Credentials credentials, Erasures erasures, ServerKey serverKey, Clock clock) {
        this.serverKey = serverKey;
        this.database = database;
        this.credentials = credentials;
        this.erasures = erasures;
        this.clock = clock;
    }

    @Override
    public Traits<BookChange> traits() {
        return new Traits<>(
                NAME,
                "A change to the contact book",
                BookChange.class,
                Lane.LOCAL,
                Manner.REPEATABLE,
                Duration.ofDays(1));
    }

    @Override
    public Soundness soundness(Action action, BookChange change) {
        return database.call(transaction -> isOutdated(change, bookOf(action, transaction)))
                ? new Soundness.Stale(CHANGED)
                : Soundness.SOUND;
    }

    @Override
    public Headline headline(BookChange change) {
        String name = Optional.ofNullable(change.before())
                .map(Contact::person)
                .or(() -> Optional.ofNullable(change.after()))
                .map(Person::displayName)
                .orElse("");
        return switch (change.verb()) {
            case CREATE -> new Headline("Add a contact", name, "Approve");
            case UPDATE -> new Headline("Change a contact", name, "Approve");
            case PROMOTE -> new Headline("Take on a collected contact", name, "Approve");
            case ERASE -> new Headline("Erase a contact for good", name, "Approve and erase");
        };
    }

    @Override
    public Showing show(Action action, BookChange change) {
        List<Showing.Passage> passages = new ArrayList<>();
        if (change.after() instanceof Person after) {
            passages.add(passage("As it will be", after));
        }
        if (change.before() instanceof Contact before) {
            passages.add(passage("As it is", before.person()));
        }
        return new Showing(List.of(), List.of(), passages, List.of());
    }

    @Override
    public Conclusion run(Attempt<BookChange> attempt) {
        BookChange change = attempt.frozen();
        return transaction -> {
            Book book = bookOf(attempt.action(), transaction).locked();
            if (isOutdated(change, book)) {
                return Outcome.ended(ActionState.STALE, CHANGED);
            }
            if (change.verb() != BookChange.Verb.ERASE) {
                change.writeTo(book, serverKey, clock.instant());
            } else if (change.before() instanceof Contact contact) {
                erasures.erase(book, contact.person().addressKeys(), Erasures.FOR_A_TOOL);
            } else {
                return Outcome.completed(Counts.NONE);
            }
            return Outcome.completed(Counts.ONE_COMPLETED);
        };
    }

    private static boolean isOutdated(BookChange change, Book book) {
        return (change.before() instanceof Contact before
                        && !book.find(before.contactId()).equals(Optional.of(before)))
                || (change.verb() != BookChange.Verb.ERASE
                        && change.obstacleIn(book).isPresent());
    }

    private Book bookOf(Action action, Transaction transaction) {
        return Book.of(
                transaction, credentials.behind(action.terms().requester()).orElseThrow());
    }

    private static Showing.Passage passage(String heading, Person person) {
        var addresses = new Showing.Fact(
                "Addresses",
                person.addresses().stream()
                        .map(address -> new Showing.Line(
                                address, address.equals(person.preferredAddress()) ? "preferred" : null, null))
                        .toList());
        return new Showing.Passage(
                heading,
                Stream.of(
                                Showing.Fact.of("Name", person.displayName()),
                                addresses,
                                Showing.Fact.of("Tags", person.details().tags()),
                                Showing.Fact.of(
                                        "Fields",
                                        person.details().fields().entrySet().stream()
                                                .map(field -> field.getKey() + ": " + field.getValue())
                                                .toList()))
                        .filter(fact -> !fact.lines().isEmpty())
                        .toList(),
                requireNonNullElse(person.note(), ""),
                Showing.Form.TEXT);
    }
}
