package org.mailfathom.mail.actions;

import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.mailbox.ImapLocation;
import org.mailfathom.platform.actions.Action;
import org.mailfathom.platform.actions.ActionRequest;
import org.mailfathom.platform.database.Transaction;

/**
 * One command that changed a mail server, or failed to, for the audit. These are written by SQL, since they come in thousands.
 *
 * @param name such as {@code set-seen}
 * @param desired for a flag, whether it was to be set
 * @param destination the path that a mail or a folder was to go to
 * @param failureCode absent if it succeeded
 */
public record MutationAuditRecord(
        String name,
        @Nullable EmailId email,
        ImapLocation location,
        @Nullable Boolean desired,
        @Nullable String destination,
        @Nullable String failureCode) {
    /** The size of one block of {@code mutation_ids}. */
    private static final int BLOCK_SIZE = 1_000;

    /** A successful change of a mail that has no id. */
    public static MutationAuditRecord of(String name, ImapLocation location) {
        return new MutationAuditRecord(name, null, location, null, null, null);
    }

    public static void record(
            Transaction transaction, Action action, List<MutationAuditRecord> mutations, Instant now) {
        ActionRequest request = action.request();
        String origin = !request.needs().isEmpty() ? "Tool" : action.decidedBy() == null ? "Server" : "Member";
        String requester = origin.equals("Member")
                ? action.decidedBy()
                : request.requester().label();
        for (List<MutationAuditRecord> some : Lists.partition(mutations, BLOCK_SIZE)) {
            var id = new AtomicLong(
                    transaction.numbers("select nextval('mutation_ids')").getFirst());
            transaction.batch(
                    """
    insert into mutation (id, account_id, action_id, mutation, email, folder, uid_validity, uid, desired, destination, origin,
        requester, requested_at, completed_at, failure_code)
    values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                    some,
                    mutation -> Transaction.values(
                            id.getAndIncrement(),
                            mutation.location.folder().accountId(),
                            request.id().value(),
                            mutation.name,
                            mutation.email == null ? null : mutation.email.value(),
                            mutation.location.folder().path(),
                            mutation.location.uidValidity(),
                            mutation.location.uid(),
                            mutation.desired,
                            mutation.destination,
                            origin,
                            requester,
                            request.createdAt().toEpochMilli(),
                            now.toEpochMilli(),
                            mutation.failureCode));
        }
    }
}
