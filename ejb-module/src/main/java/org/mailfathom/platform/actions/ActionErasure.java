package org.mailfathom.platform.actions;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Transaction;

/** Deletes the inputs and files of actions, in the caller's transaction. */
public record ActionErasure(Transaction transaction, Instant now) {
    private static final ActionFailureReason ERASED =
            ActionFailureReason.sourceChanged("What it was about has been erased.");

    /**
     * Forgets the actions of a kind whose input or inverse meets a test. With no member, it looks at those of all. It passes over
     * a local change that is being applied, which is the one that erases.
     */
    public <C> void forgetMatching(String kind, @Nullable String member, Class<C> input, Predicate<C> test) {
        List<String> matching = new ArrayList<>();
        transaction.forEach(
                """
                select a.id, i.frozen, i.inverse from action a join action_input i on i.action_id = a.id
                where a.kind = ? and a.member_name = coalesce(?, a.member_name) and not a.begun""",
                row -> {
                    if (test.test(Json.load(row.getBytes(2), input))
                            || (row.getBytes(3) instanceof byte[] inverse && test.test(Json.load(inverse, input)))) {
                        matching.add(row.getString(1));
                    }
                },
                kind,
                member);
        forget(matching);
    }

    /** An action that has not ended becomes stale. Its row stays, with its key, so that nothing is done twice. */
    public void forget(Collection<String> ids) {
        forgetWhere("id = any(?)", ids);
    }

    void forgetWhere(String clause, Object... parameters) {
        var repository = new ActionRepository(transaction);
        for (Action action : repository.where(clause, parameters)) {
            repository.change(action.id(), now, locked -> {
                if (!locked.markStale(ERASED, now)) {
                    throw Refusal.of(
                            Refusal.Code.CONFLICT,
                            "An action that concerns this data is under way. Try again in a moment.");
                }
                locked.progress = null;
                locked.failure =
                        locked.failure == null ? null : new ActionFailureReason(locked.failure.code(), ERASED.reason());
            });
            transaction.update(
                    "delete from action_input where action_id = ?", action.id().value());
            FileStore.discard(transaction, action.id().value());
        }
    }
}
