package org.mailfathom.contacts;

import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.mailfathom.database.Database;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.ContactId;
import org.mailfathom.kernel.Refusal;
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

/** Makes, changes or deletes a list. */
@Component
public final class ListAction implements ActionKind<ListAction.Change> {
    private static final int SHOWN = 20;

    public enum Verb {
        CREATE,
        CHANGE,
        DELETE
    }

    /** It names people by their ids alone, so an erasure need not look for it. */
    public record Change(
            Verb verb, String listId, String name, boolean renames, List<ContactId> added, List<ContactId> removed) {}

    private final Database database;

    @Inject
    public ListAction(Database database) {
        this.database = database;
    }

    @Override
    public Traits<Change> traits() {
        return new Traits<>(
                "list", "Change a list of contacts", Change.class, Lane.LOCAL, Manner.REPEATABLE, Duration.ofDays(1));
    }

    @Override
    public Headline headline(Change change) {
        return switch (change.verb()) {
            case CREATE -> new Headline("Make a list of contacts", change.name(), "Approve");
            case CHANGE -> new Headline(traits().title(), change.name(), "Approve");
            case DELETE -> new Headline("Delete a list of contacts", change.name(), "Approve and delete");
        };
    }

    @Override
    public Showing show(Action action, Change change) {
        return database.call(transaction -> {
            var book = new Book(transaction, action.terms().requester().member(), List.of(), true);
            Optional<ContactList> now = book.lists().find(change.listId());
            return Showing.of(Stream.of(
                            Showing.Fact.of("List", change.name()),
                            Showing.Fact.of(
                                    "Until now",
                                    now.map(list -> list.name() + ", with " + list.memberCount() + " people").stream()
                                            .toList()),
                            Showing.Fact.of(
                                    "Its people",
                                    change.verb() == Verb.DELETE ? List.of("Stay in the contact book") : List.of()),
                            people("Add", change.added(), book),
                            people("Take off", change.removed(), book))
                    .filter(fact -> !fact.lines().isEmpty())
                    .toList());
        });
    }

    @Override
    public Conclusion run(Attempt<Change> attempt) {
        Change change = attempt.frozen();
        return transaction -> {
            ListRows lists = new Book(
                            transaction, attempt.action().terms().requester().member(), List.of(), true)
                    .locked()
                    .lists();
            try {
                if (change.verb() != Verb.CREATE) {
                    lists.get(change.listId());
                }
                if (change.verb() == Verb.DELETE) {
                    lists.delete(change.listId());
                    return Outcome.completed(Counts.ONE_COMPLETED);
                }
                if (change.verb() == Verb.CREATE || change.renames()) {
                    lists.store(change.listId(), change.name());
                }
            } catch (Refusal refusal) {
                return Outcome.ended(ActionState.STALE, Setback.sourceChanged(refusal.advice()));
            }
            int changed = lists.add(change.listId(), change.added()) + lists.remove(change.listId(), change.removed());
            return Outcome.completed(
                    new Counts(change.added().isEmpty() && change.removed().isEmpty() ? 1 : changed, 0, 0, 0));
        };
    }

    private static Showing.Fact people(String verb, List<ContactId> ids, Book book) {
        return ImportAction.people(
                verb + " " + ids.size(),
                ids.stream()
                        .limit(SHOWN)
                        .flatMap(id -> book.find(id).stream())
                        .map(Contact::person)
                        .toList(),
                ids.size());
    }
}
