package org.mailfathom.mail.organize;

import static java.util.stream.Collectors.joining;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.GONE;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.ONLY_IN_MIRROR;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.READ_ONLY;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.WAITING;
import static org.mailfathom.mail.organize.EmailReviewFacts.count;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.actions.ActionEmailLookup;
import org.mailfathom.mail.actions.MailActionFailures;
import org.mailfathom.mail.actions.MailActionLane;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.ImapException;
import org.mailfathom.mail.mailbox.EmailPlacements;
import org.mailfathom.mail.search.MailIndexer;
import org.mailfathom.mail.search.MatchingEmailFinder;
import org.mailfathom.platform.actions.Action;
import org.mailfathom.platform.actions.ActionAttempt;
import org.mailfathom.platform.actions.ActionAttemptResult;
import org.mailfathom.platform.actions.ActionChunk;
import org.mailfathom.platform.actions.ActionChunkPlan;
import org.mailfathom.platform.actions.ActionChunkRepository;
import org.mailfathom.platform.actions.ActionEngine;
import org.mailfathom.platform.actions.ActionFailureReason;
import org.mailfathom.platform.actions.ActionImpact;
import org.mailfathom.platform.actions.ActionKind;
import org.mailfathom.platform.actions.ActionOutcome;
import org.mailfathom.platform.actions.ActionRetryMode;
import org.mailfathom.platform.actions.ActionState;
import org.mailfathom.platform.actions.ProposedAction;
import org.mailfathom.platform.actions.ReviewContent;
import org.mailfathom.platform.actions.ReviewContent.Fact;
import org.mailfathom.platform.actions.ReviewContent.Line;
import org.mailfathom.platform.actions.ReviewHeadline;
import org.mailfathom.platform.actions.SourceCheck;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.search.SearchLoadMonitor;

/** A kind of action that changes many emails on their server, a chunk at a time. A subclass plans the items, and works on a chunk. */
abstract class EmailChangeActionKind<I extends EmailActionItem> implements ActionKind<EmailChange> {
    static final Duration RETRY_PERIOD = Duration.ofDays(1);

    /** Gives an email's item, or adds to {@code leftOut} why it has none. */
    interface ItemPlanner<I> {
        Optional<I> itemFor(EmailPlacements email, FolderTree tree, Multiset<ActionFailureReason> leftOut);
    }

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    ActionEngine actions;

    @Inject
    MirrorWriteThroughRepository mirror;

    @Inject
    ActionEmailLookup sources;

    @Inject
    MatchingEmailFinder finder;

    @Inject
    MailIndexer indexer;

    @Inject
    SearchLoadMonitor load;

    private final Definition<EmailChange> definition;
    private final Class<I[]> itemType;
    private final ActionImpact impact;
    private final String permission;

    EmailChangeActionKind(String name, String title, Class<I[]> itemType, ActionImpact impact, String permission) {
        this.definition = new Definition<>(
                name, title, EmailChange.class, MailActionLane.IMAP, ActionRetryMode.IN_STEPS, RETRY_PERIOD);
        this.itemType = itemType;
        this.impact = impact;
        this.permission = permission;
    }

    abstract void work(ActionChunk<I> chunk, EmailChange change) throws ImapException, IOException;

    /** Whether it can change mail that the server has deleted. */
    boolean takesKeptMail() {
        return false;
    }

    @Override
    public Definition<EmailChange> definition() {
        return definition;
    }

    @Override
    public String itemNoun() {
        return "email";
    }

    @Override
    public boolean isListedInChanges() {
        return true;
    }

    /** Only a change to one email goes stale with that email, and only before it has begun: it may itself move the email. */
    @Override
    public SourceCheck checkSource(Action action, EmailChange change) {
        return action.request().sourceId() instanceof String only
                        && !action.request().resourceId().isEmpty()
                        && !action.hasBegun()
                ? sources.checkIfMissing(action, new EmailId(only))
                : SourceCheck.UNCHANGED;
    }

    @Override
    public ReviewHeadline headline(EmailChange change) {
        return change.headline();
    }

    /** The senders and examples are not frozen. They come from those of its emails that the member may see now. */
    @Override
    public ReviewContent describe(Action action, EmailChange change) {
        if (action.request().sourceId() instanceof String only) {
            return ReviewContent.of(change.facts())
                    .withPassages(sources.passage("The email", action, new EmailId(only)).stream()
                            .toList());
        }
        List<String> accounts = MailSettings.of(settings).accountsOf(action.member()).stream()
                .filter(change.accounts()::contains)
                .toList();
        List<Long> keys = new ArrayList<>();
        forEachChunk(action, chunk -> chunk.items().forEach(item -> keys.add(item.key)));
        MatchingEmailFinder.Overview overview = finder.overviewOf(accounts, keys);
        List<Fact> facts = new ArrayList<>(change.facts());
        facts.add(Fact.of("Accounts", accounts.size() > 1 ? accounts : List.of()));
        facts.addAll(EmailReviewFacts.factsOf(overview, settings.server().timeZone()));
        ReviewContent content = ReviewContent.of(facts);
        return overview.starred() > 0 && action.state() == ActionState.AWAITING_REVIEW && change.flags() == null
                ? content.withWarning("Starred mail", "It includes " + count(overview.starred()) + " with a star.")
                : content;
    }

    @Override
    public ActionAttemptResult run(ActionAttempt<EmailChange> attempt) throws IOException {
        ActionChunk<I> chunk = attempt.nextChunk(itemType);
        List<Long> keys = chunk.open().stream().map(item -> item.key).toList();
        ActionFailureReason ifOpen = WAITING;
        if (keys.isEmpty()) {
            return chunk.conclude(ifOpen, mirror.now());
        }
        if (!actions.isAllowedIn(attempt.action().request(), attempt.frozen().accounts())) {
            return ActionOutcome.ended(ActionState.STALE, ActionFailureReason.GRANT_LOST);
        }
        if (keys.size() == ActionChunkPlan.CHUNK_SIZE) {
            load.recordBulkWork();
        }
        try {
            work(chunk, attempt.frozen());
        } catch (ImapException e) {
            ifOpen = MailActionFailures.of(e);
        }
        try {
            indexer.catchUpWith(chunk.resourceId(), keys);
        } catch (IOException indexUnreachable) {
            // The outcome must still be stored. The index's own thread reports the fault, and catches up.
            indexer.wake();
        }
        return chunk.conclude(ifOpen, mirror.now());
    }

    /** Turns a batch into items, by where each email lies now. */
    ActionChunkPlan plan(EmailsToChange toChange, ItemPlanner<I> planner) {
        MailSettings mail = MailSettings.of(settings);
        Multiset<ActionFailureReason> leftOut = LinkedHashMultiset.create();
        Map<String, FolderTree> trees = new HashMap<>();
        Map<String, List<I>> unfilled = new TreeMap<>();
        List<ActionChunkPlan.Chunk> chunks = new ArrayList<>();
        for (List<Long> keys : Lists.partition(toChange.keys(), ActionChunkPlan.CHUNK_SIZE)) {
            Map<Long, EmailPlacements> found = database.call(transaction -> EmailPlacements.of(transaction, keys));
            for (long key : keys) {
                EmailPlacements email = found.get(key);
                if (email == null || !email.isVisible() || !toChange.accounts().contains(email.accountId())) {
                    leftOut.add(GONE);
                } else if (mail.account(email.accountId()).isLocal()) {
                    leftOut.add(READ_ONLY);
                } else if (email.isOnlyInMirror() && !takesKeptMail()) {
                    leftOut.add(ONLY_IN_MIRROR);
                } else {
                    List<I> items = unfilled.computeIfAbsent(email.accountId(), unused -> new ArrayList<>());
                    planner.itemFor(email, trees.computeIfAbsent(email.accountId(), mirror::folders), leftOut)
                            .ifPresent(items::add);
                    if (items.size() == ActionChunkPlan.CHUNK_SIZE) {
                        chunks.add(ActionChunkPlan.Chunk.of(email.accountId(), items));
                        items.clear();
                    }
                }
            }
        }
        Maps.filterValues(unfilled, items -> !items.isEmpty())
                .forEach((account, items) -> chunks.add(ActionChunkPlan.Chunk.of(account, items)));
        if (!toChange.keys().isEmpty()
                && leftOut.count(READ_ONLY) == toChange.keys().size()) {
            throw MailActionFailures.readOnly();
        }
        if (toChange.byId()
                && !toChange.keys().isEmpty()
                && leftOut.count(ONLY_IN_MIRROR) == toChange.keys().size()) {
            throw Refusal.of(Refusal.Code.CONFLICT, ONLY_IN_MIRROR.reason());
        }
        return new ActionChunkPlan(chunks, leftOut);
    }

    /** Adds to the headline and the facts how the emails were chosen. */
    ProposedAction<EmailChange> freeze(
            EmailsToChange toChange,
            ActionChunkPlan plan,
            ReviewHeadline headline,
            List<Fact> facts,
            @Nullable FlagChange flags) {
        String query = toChange.origin().stream()
                .flatMap(fact -> fact.lines().stream())
                .map(Line::text)
                .collect(joining(", "));
        String detail = Stream.of(headline.detail(), query)
                .filter(text -> !text.isEmpty())
                .collect(joining(" · "));
        var change = new EmailChange(
                new ReviewHeadline(headline.title(), Texts.abbreviated(detail, 200), headline.approval()),
                Stream.concat(facts.stream(), toChange.origin().stream()).toList(),
                plan.resourceIds(),
                flags);
        return ProposedAction.inSteps(this, change, plan, impact, permission).aboutSource(toChange.onlyId());
    }

    /** Proposes the inverse of each item that the action has changed, even in part. */
    Optional<ProposedAction<EmailChange>> proposeInverse(
            Action done, EmailChange change, Function<I, Optional<I>> inverse) {
        List<ActionChunkPlan.Chunk> chunks = new ArrayList<>();
        forEachChunk(done, chunk -> {
            List<I> items = chunk.items().stream()
                    .map(inverse)
                    .flatMap(Optional::stream)
                    .toList();
            if (!items.isEmpty()) {
                chunks.add(ActionChunkPlan.Chunk.of(chunk.resourceId(), items));
            }
        });
        if (chunks.isEmpty()) {
            return Optional.empty();
        }
        var plan = new ActionChunkPlan(chunks, ImmutableMultiset.of());
        var headline = new ReviewHeadline(
                "Undo: " + change.headline().title(), change.headline().detail(), "Approve and undo");
        List<String> lines =
                List.of("Put " + count(plan.size()) + " back", "What somebody has changed since is left alone");
        var undo = new EmailChange(headline, List.of(Fact.of("Change", lines)), plan.resourceIds(), null);
        return Optional.of(ProposedAction.inSteps(this, undo, plan, impact, permission)
                .aboutSource(done.request().sourceId()));
    }

    private void forEachChunk(Action action, Consumer<ActionChunkRepository.Loaded<I>> visitor) {
        database.run(transaction -> new ActionChunkRepository(transaction, action.id()).forEach(itemType, visitor));
    }
}
