package org.mailfathom.review;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.EmailId;
import org.mailfathom.mailbox.Location;

/**
 * One change that was asked of a mail server, for the audit.
 *
 * @param name such as {@code set-seen}
 * @param desired for a flag, whether it was to be set
 * @param destination the path that a mail or a folder was to go to
 * @param failureCode absent if it was made
 */
public record Mutation(
        String name,
        @Nullable EmailId email,
        Location location,
        @Nullable Boolean desired,
        @Nullable String destination,
        @Nullable String failureCode) {
    /** One that was made, of a mail that has no id yet or any more. */
    public static Mutation of(String name, Location location) {
        return new Mutation(name, null, location, null, null, null);
    }

    public static void record(Transaction transaction, Action action, List<Mutation> mutations, Instant now) {
        Terms terms = action.terms();
        String origin = !terms.needs().isEmpty() ? "Tool" : action.decidedBy() == null ? "Server" : "Member";
        String requester =
                origin.equals("Member") ? action.decidedBy() : terms.requester().label();
        transaction.batch(
                """
    insert into mutation (id, account_id, action_id, mutation, email, folder, uid_validity, uid, desired, destination, origin,
        requester, requested_at, completed_at, failure_code)
    values (nextval('mutation_ids'), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                mutations,
                mutation -> Transaction.values(
                        mutation.location.folder().accountId(),
                        terms.id().value(),
                        mutation.name,
                        mutation.email == null ? null : mutation.email.value(),
                        mutation.location.folder().path(),
                        mutation.location.uidValidity(),
                        mutation.location.uid(),
                        mutation.desired,
                        mutation.destination,
                        origin,
                        requester,
                        terms.createdAt().toEpochMilli(),
                        now.toEpochMilli(),
                        mutation.failureCode));
    }
}
