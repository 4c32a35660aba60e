package org.mailfathom.platform.actions.review;

import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.ConsoleAuditRecorder;
import org.mailfathom.platform.access.SignedIn;
import org.mailfathom.platform.actions.Action;
import org.mailfathom.platform.actions.ActionEngine;
import org.mailfathom.platform.actions.ActionFailureReason;
import org.mailfathom.platform.actions.ActionKind;
import org.mailfathom.platform.actions.ActionKindRegistry;
import org.mailfathom.platform.actions.ActionLane;
import org.mailfathom.platform.actions.ActionRepository;
import org.mailfathom.platform.actions.ActionState;
import org.mailfathom.platform.actions.LocalActionKind;
import org.mailfathom.platform.actions.PerPersonActionKind;
import org.mailfathom.platform.actions.ReviewContent;
import org.mailfathom.platform.actions.ReviewHeadline;
import org.mailfathom.platform.actions.SourceCheck;
import org.mailfathom.platform.actions.SwitchedOffActions;
import org.mailfathom.platform.actions.UndoCoordinator;
import org.mailfathom.platform.audit.AuditEvent;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.config.ResourceKind;
import org.mailfathom.platform.core.ActionId;
import org.mailfathom.platform.core.DownloadableFile;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Database;

/**
 * Shows a member the actions of their own credentials at the console, and takes their decisions. It has no transaction,
 * since opening a review may call another server, and a decision waits for a worker.
 */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class ActionReviews {
    private static final int MAX_LISTED = 100;
    private static final int MAX_RECENT = 20;
    private static final String WORTH_SHOWING =
            "(gravity = 'IRREVERSIBLE' or decided_by is not null or not_before is not null or state = 'EXPIRED') and gravity <> 'NONE'";

    public enum Decision {
        APPROVE,
        REJECT,
        CANCEL;

        /** Whether the action is as this decision would leave it, so that a second click has got what it asked for. */
        public boolean holdsFor(Action action, int shownVersion) {
            boolean cancelled = action.state() == ActionState.CANCELLED
                    || ActionFailureReason.REST_CANCELLED.equals(action.failure());
            return switch (this) {
                case APPROVE ->
                    action.decidedBy() != null
                            && action.version() == shownVersion
                            && action.state() != ActionState.REJECTED
                            && !cancelled;
                case REJECT -> action.state() == ActionState.REJECTED;
                case CANCEL -> cancelled;
            };
        }
    }

    /** An action in a list. {@code resource} is such as "account work", or empty. */
    public record Item(Action action, ReviewHeadline headline, ActionStatusText status, String resource) {}

    /** {@code waitingInAll} also counts those that the list has no room for. */
    public record Overview(List<Item> waiting, long waitingInAll, List<Item> coming, List<Item> recent) {}

    public record Review(Item item, ReviewContent content, boolean undoable, ActionWording.Finder finder) {}

    public record Changes(List<Item> items, boolean more) {}

    @Inject
    Database database;

    @Inject
    ActionEngine actions;

    @Inject
    ActionKindRegistry kinds;

    @Inject
    UndoCoordinator undos;

    @Inject
    SwitchedOffActions switchedOff;

    @Inject
    ActionStatusFormatter statuses;

    @Inject
    Instance<ActionWording> wordings;

    @Inject
    FileStore files;

    @Inject
    ConsoleAuditRecorder audit;

    @Inject
    Clock clock;

    @SignedIn
    public Overview overview() {
        List<Item> waiting = pending(items("state = 'AWAITING_REVIEW' order by serial limit ?", MAX_LISTED));
        SwitchedOffActions.Condition awaiting = ownWhere("state = 'AWAITING_REVIEW'");
        List<Long> waitingInAll = database.call(transaction -> transaction.numbers(
                "select count(*) from action where " + awaiting.sql(),
                awaiting.parameters().toArray()));
        return new Overview(
                waiting,
                waitingInAll.getFirst(),
                pending(items(
                        WORTH_SHOWING + " and state in ('QUEUED', 'RUNNING') order by due_at limit ?", MAX_LISTED)),
                items(WORTH_SHOWING + " and due_at is null order by changed_at desc limit ?", MAX_RECENT));
    }

    @SignedIn
    public Review open(ActionId id) {
        return openAt(id, "");
    }

    /** Opens the review at one part of a {@link PerPersonActionKind}. An action whose source has changed becomes stale. */
    @SignedIn
    public Review openAt(ActionId id, String part) {
        Action found = actions.refreshed(findOwn(id));
        Action action = checked(kinds.of(found), found);
        return new Review(
                item(action, false),
                content(kinds.of(action), action, part),
                undos.isPossible(action),
                wordingOf(action).finder(action));
    }

    /** Lists the actions of a lane that are pending or have had an effect, newest first. */
    @SignedIn
    public List<Item> inLane(ActionLane lane) {
        return items(
                "lane = ? and (due_at is not null or begun_at is not null or failed > 0) order by member_name, serial desc limit ?",
                lane.name(),
                MAX_LISTED);
    }

    @SignedIn
    public Item summary(ActionId id) {
        return item(actions.refreshed(findOwn(id)), false);
    }

    /** Says whether the decision counted. A second click does not, nor does one on a page that is out of date. */
    @SignedIn
    public boolean decide(ActionId id, Decision decision, int shownVersion) {
        String member = Caller.member().name();
        var counted = new AtomicBoolean();
        Action action = actions.change(actions.refreshed(findOwn(id)).id(), locked -> {
            if (decision != Decision.CANCEL) {
                counted.set(locked.decide(decision == Decision.APPROVE, member, shownVersion, clock.instant()));
            } else if (locked.canBeCancelled()) {
                locked.cancel(clock.instant());
                counted.set(true);
            }
        });
        if (counted.get()) {
            audit.add(member, Texts.word(decision), AuditEvent.OK, List.of(id.value()));
        }
        if (counted.get() || decision.holdsFor(action, shownVersion)) {
            actions.awaitOutcome(action);
        }
        return counted.get();
    }

    /** Lists the changes of the last 30 days, reviewed or not, newest first: those of listed kinds, undos, and all that have an inverse. */
    @SignedIn
    public Changes changes(@Nullable ActionId before) {
        List<Item> items = items(
                """
                serial < ? and completed > 0 and changed_at > ? and (kind = any(?) or state = 'UNDONE' or undoes is not null
                    or exists (select 1 from action_input i where i.action_id = action.id and i.inverse is not null))
                order by member_name, serial desc limit ?""",
                before == null ? Long.MAX_VALUE : findOwn(before).serial(),
                clock.instant().minus(ActionRepository.INPUT_RETENTION).toEpochMilli(),
                kinds.namesOf(ActionKind::isListedInChanges),
                MAX_LISTED + 1);
        return new Changes(items.stream().limit(MAX_LISTED).toList(), items.size() > MAX_LISTED);
    }

    /** Gives the new action, which takes this one back. */
    @SignedIn
    public ActionId undo(ActionId id) {
        String member = Caller.member().name();
        Action undo = undos.order(findOwn(id), member);
        audit.add(member, "undo", AuditEvent.OK, List.of(id.value(), undo.id().value()));
        return actions.awaitOutcome(undo).id();
    }

    @SignedIn
    public Optional<DownloadableFile> file(ActionId id, int index) {
        Action action = findOwn(id);
        return content(kinds.of(action), action, "").files().stream()
                .skip(index)
                .findFirst()
                .filter(file -> files.has(file.content()))
                .map(file -> new DownloadableFile(
                        file.fileName(),
                        file.mediaType(),
                        file.content().sizeBytes(),
                        files.bytesOf(file.content())::copyTo));
    }

    private Action findOwn(ActionId id) {
        return actions.find(id)
                .filter(action -> action.member().equals(Caller.member().name()) && !switchedOff.includes(action))
                .orElseThrow(ActionId::notFound);
    }

    private SwitchedOffActions.Condition ownWhere(String clause, Object... parameters) {
        return switchedOff
                .excluded()
                .and("member_name = ?", Caller.member().name())
                .and(clause, parameters);
    }

    private List<Item> items(String clause, Object... parameters) {
        SwitchedOffActions.Condition own = ownWhere(clause, parameters);
        return database
                .call(transaction -> new ActionRepository(transaction)
                        .where(own.sql(), own.parameters().toArray()))
                .stream()
                .map(action -> item(actions.refreshed(action), true))
                .toList();
    }

    private static List<Item> pending(List<Item> items) {
        return items.stream().filter(item -> !item.action().state().hasEnded()).toList();
    }

    private Item item(Action action, boolean inList) {
        ActionKind<?> kind = kinds.of(action);
        ActionWording wording = wordingOf(action);
        String resourceId = action.request().resourceId();
        String resource = ResourceKind.all().stream()
                .filter(one -> !resourceId.isEmpty()
                        && one.key().equals(kind.definition().lane().resourceKind()))
                .map(one -> one.singular() + " " + resourceId)
                .findAny()
                .orElse("");
        return new Item(
                action,
                wording.headline(action, headline(kind, action)),
                statuses.format(action, wording, inList),
                resource);
    }

    private ActionWording wordingOf(Action action) {
        return wordings.stream()
                .filter(wording -> wording.covers(action))
                .findAny()
                .orElse(ActionWording.DEFAULT);
    }

    private <F> ReviewHeadline headline(ActionKind<F> kind, Action action) {
        ReviewHeadline headline = actions.frozen(action, kind.definition().input())
                .map(kind::headline)
                .orElseGet(() -> {
                    Optional<String> kept =
                            database.call(transaction -> new ActionRepository(transaction).title(action));
                    return new ReviewHeadline(kept.orElse(kind.definition().title()), "", "");
                });
        // The input of a local undo is the inverse, so its title is such as "Delete a rule".
        return kind instanceof LocalActionKind && action.undoes() != null
                ? new ReviewHeadline(headline.title() + " (an undo)", headline.detail(), headline.approval())
                : headline;
    }

    private <F> Action checked(ActionKind<F> kind, Action action) {
        if (action.state() != ActionState.AWAITING_REVIEW && !action.isScheduled(clock.instant())) {
            return action;
        }
        SourceCheck check = actions.frozen(action, kind.definition().input())
                .map(input -> kind.checkSource(action, input))
                .orElse(SourceCheck.UNCHANGED);
        return check instanceof SourceCheck.Stale(ActionFailureReason cause)
                ? actions.change(action.id(), locked -> locked.markStale(cause, clock.instant()))
                : action;
    }

    private <F> ReviewContent content(ActionKind<F> kind, Action action, String part) {
        return actions.frozen(action, kind.definition().input())
                .map(input -> kind instanceof PerPersonActionKind<F> browsable
                        ? browsable.describe(action, input, part)
                        : kind.describe(action, input))
                .map(content -> wordingOf(action).content(action, content))
                .orElse(ReviewContent.of());
    }
}
