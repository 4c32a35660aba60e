package org.mailfathom.mail.drafts;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.DraftId;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.compose.ComposeRequest;
import org.mailfathom.mail.compose.ComposedMessage;
import org.mailfathom.mail.compose.MessageComposer;
import org.mailfathom.mail.compose.OutgoingMessage;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.mail.outbox.Outbox;
import org.mailfathom.mail.outbox.OutgoingEmail;
import org.mailfathom.mail.outbox.OutgoingEmailStatus;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.actions.Action;
import org.mailfathom.platform.actions.ActionEngine;
import org.mailfathom.platform.actions.ActionFailureReason;
import org.mailfathom.platform.actions.ActionRepository;
import org.mailfathom.platform.actions.ActionState;
import org.mailfathom.platform.actions.IdempotencyKey;
import org.mailfathom.platform.actions.SourceCheck;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Transaction;

/**
 * Saves, updates, deletes and sends drafts. A draft belongs to its account, so one credential can write what another
 * sends, and writing one never waits for review. Each call waits for the IMAP server, so none has a transaction of its own.
 */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Drafts {
    /** {@code state} is {@code filed} if the Drafts folder shows this revision, and else {@code held}. */
    public record Saved(
            DraftId draftId,
            String accountId,
            String state,
            int revision,
            int recipientCount,
            Instant savedAt,
            @Nullable String notice) {}

    /** {@code state} is {@code deleted}, {@code copyLeftBehind} or {@code pending}. */
    public record Deleted(
            DraftId draftId, String state, @Nullable String notice) {}

    @Inject
    DraftRepository drafts;

    @Inject
    MessageComposer composer;

    @Inject
    ActionEngine actions;

    @Inject
    SyncDraftActionKind fileDraft;

    @Inject
    SendDraftActionKind sendDraft;

    @Inject
    DraftCopyVerifier verifier;

    @Inject
    Outbox outbox;

    @Inject
    Clock clock;

    @Requires(MailPermissions.DRAFTS_WRITE)
    public Saved save(ComposeRequest request) {
        if (request.answered() != null && request.subject() != null) {
            throw Refusal.invalidArgument("An answer takes its subject from the answered email. Leave subject out.");
        }
        var content = new Draft.Content(request, composer.compose(request, null));
        var draft = new Draft(content.composed().accountId());
        return revise(draft, content, new ArrayList<>(), transaction -> {
            drafts.requireCapacity(draft.accountId());
            return draft;
        });
    }

    /** Keeps what the change leaves out, except that a new text drops the old HTML. A request to send the old revision becomes stale. */
    @Requires(MailPermissions.DRAFTS_WRITE)
    public Saved update(DraftId id, ComposeRequest change, @Nullable Integer expectedRevision) {
        Draft before = visible(id);
        before.requireOpenAt(requireNonNullElse(expectedRevision, before.revision()));
        Draft.Content content = before.content();
        ComposeRequest request = change.over(content.writing());
        List<String> notices = new ArrayList<>();
        // Most recipients read the HTML, so the HTML of an outdated text must not stay.
        if (change.html() == null
                && !Strings.isNullOrEmpty(request.html())
                && !Objects.equals(request.text(), content.writing().text())) {
            request = request.withoutHtml();
            notices.add(
                    "The earlier htmlBody was dropped, since the text has changed. Give a new one if you want HTML.");
        }
        ComposedMessage composed = composer.compose(request, content.composed());
        if (!composed.accountId().equals(before.accountId())) {
            throw Refusal.invalidArgument("A draft cannot move to another account. Save a new one there.");
        }
        return revise(before, new Draft.Content(request, composed), notices, transaction -> {
            if (withdrawSend(transaction, id, false)) {
                notices.add("The request to send the earlier revision is now stale. Call send_draft again.");
            }
            Draft locked = drafts.lock(id);
            locked.requireOpenAt(before.revision());
            return locked;
        });
    }

    @Requires(MailPermissions.DRAFTS_WRITE)
    public Deleted delete(DraftId id) {
        Action removal = changeAndFile(visible(id), transaction -> {
            withdrawSend(transaction, id, true);
            Draft locked = drafts.lock(id);
            locked.requireOpen();
            locked.close(Draft.State.DELETED);
            drafts.store(locked, List.of());
        });
        String state =
                !removal.state().hasEnded() ? "pending" : removal.failure() == null ? "deleted" : "copyLeftBehind";
        return new Deleted(id, state, actions.report(removal).reason());
    }

    /** The draft and its revision are the idempotency key. */
    @Requires(MailPermissions.SEND)
    public OutgoingEmailStatus send(DraftId id, @Nullable String sendAt) {
        Draft draft = visible(id);
        IdempotencyKey key =
                IdempotencyKey.of("draft", id.value() + " " + draft.revision(), Strings.nullToEmpty(sendAt));
        return outbox.report(actions.findByKey(key)
                .orElseGet(() -> queue(draft, sendAt == null ? null : outbox.parseSendAt(sendAt), key)));
    }

    private Action queue(Draft draft, @Nullable Instant sendAt, IdempotencyKey key) {
        ComposedMessage composed = draft.content().composed();
        if (verifier.check(draft, false) instanceof SourceCheck.Stale(ActionFailureReason cause)) {
            // An identical call may have sent it meanwhile.
            return actions.findByKey(key).orElseThrow(() -> Refusal.of(Refusal.Code.CONFLICT, cause.reason()));
        }
        var revision = new OutgoingEmail.Revision(draft.id(), draft.revision());
        return outbox.queue(
                new Outbox.SendRequest(sendDraft, composed, revision, sendAt, List.of()),
                key,
                (transaction, action) -> {
                    lockLastSend(transaction, draft.id(), earlier -> {
                        if (!earlier.state().hasEnded() || earlier.state() == ActionState.UNKNOWN) {
                            throw Refusal.of(Refusal.Code.CONFLICT, "Another credential has asked to send that draft.");
                        }
                    });
                    Draft locked = drafts.lock(draft.id());
                    locked.requireOpenAt(draft.revision());
                    locked.sendBy(action.id());
                });
    }

    private Draft visible(DraftId id) {
        return Optional.of(drafts.get(id))
                .filter(draft -> MailScope.ofCaller().accounts().contains(draft.accountId()))
                .orElseThrow(DraftId::notFound);
    }

    /** Stores the revision that follows {@code before}. {@code toChange} gives the entity, in the transaction that stores it. */
    private Saved revise(
            Draft before, Draft.Content content, List<String> notices, Function<Transaction, Draft> toChange) {
        int revision = before.revision() + 1;
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        OutgoingMessage message = content.composed().letter();
        Action filing = changeAndFile(before, transaction -> {
            Draft draft = toChange.apply(transaction);
            draft.revise(content, now);
            drafts.store(draft, message.storedFiles());
        });
        Optional.ofNullable(message.removedImagesNotice()).ifPresent(notices::add);
        Optional.ofNullable(actions.report(filing).reason()).ifPresent(notices::add);
        boolean filed =
                drafts.copiesOf(before.id()).stream().anyMatch(copy -> copy.revision() >= revision && copy.uid() > 0);
        return new Saved(
                before.id(),
                before.accountId(),
                filed ? "filed" : "held",
                revision,
                message.recipients().size(),
                now,
                String.join(" ", notices));
    }

    /** Commits the change together with the action that takes it to the mail server, and waits a few seconds for that action. */
    private Action changeAndFile(Draft draft, Consumer<Transaction> change) {
        var proposed = fileDraft.propose(draft.id(), draft.accountId(), MailPermissions.DRAFTS_WRITE);
        Action action = actions.awaitOutcome(
                actions.submit(proposed, null, (transaction, added) -> change.accept(transaction)));
        if (Draft.TAKEN_OVER.equals(action.failure())) {
            throw Refusal.of(Refusal.Code.CONFLICT, Draft.TAKEN_OVER.reason());
        }
        return action;
    }

    /** Says whether there was a request to withdraw. */
    private boolean withdrawSend(Transaction transaction, DraftId id, boolean deleting) {
        var withdrawn = new AtomicBoolean();
        lockLastSend(transaction, id, send -> {
            if (send.isUnderWay() || (send.state() == ActionState.UNKNOWN && !deleting)) {
                throw Refusal.of(
                        Refusal.Code.TOO_LATE,
                        "That draft is going out, or may have been delivered. It can no longer be changed.");
            }
            withdrawn.set(!send.state().hasEnded() && send.markStale(SendDraftActionKind.CHANGED, clock.instant()));
        });
        return withdrawn.get();
    }

    /** Call it before locking the draft, because delivery takes the two locks in that order. */
    private void lockLastSend(Transaction transaction, DraftId id, Consumer<Action> change) {
        var repository = new ActionRepository(transaction);
        drafts.get(id)
                .sentBy()
                .flatMap(repository::find)
                .ifPresent(send -> repository.change(send.id(), clock.instant(), change));
    }
}
