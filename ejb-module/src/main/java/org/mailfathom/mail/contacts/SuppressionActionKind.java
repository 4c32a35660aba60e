package org.mailfathom.mail.contacts;

import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.actions.MailActionLane;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.contacts.StoredSuppression.Content;
import org.mailfathom.platform.actions.Action;
import org.mailfathom.platform.actions.ActionErasure;
import org.mailfathom.platform.actions.ActionImpact;
import org.mailfathom.platform.actions.AppliedChange;
import org.mailfathom.platform.actions.LocalActionKind;
import org.mailfathom.platform.actions.ReviewContent;
import org.mailfathom.platform.actions.ReviewContent.Fact;
import org.mailfathom.platform.actions.ReviewHeadline;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.DateInputParser;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.erasure.ResourceErasureEvent;

/** Suppresses an address, or lifts its suppression. Both can be undone. */
@Component
public class SuppressionActionKind extends LocalActionKind<SuppressionActionKind.Change> {
    private static final String NAME = "suppression";

    /**
     * The input of the action.
     *
     * @param serial of the suppression that it lifts, as it was when that was asked for
     * @param undo present if it undoes another change
     */
    public record Change(
            String address,
            boolean suppressed,
            @Nullable String note,
            long serial,
            @Nullable Undo undo) {}

    /** The rows that the undone change removed or replaced. */
    public record Undo(List<Content> rows) {}

    @Inject
    Settings settings;

    @Inject
    ContactBookFactory books;

    @Inject
    SuppressionRepository suppressions;

    @Inject
    Clock clock;

    public SuppressionActionKind() {
        super(NAME, "Change a suppression", Change.class, MailActionLane.LOCAL);
    }

    /** Lifting one is irreversible, since mail that then goes out cannot be recalled. */
    @Override
    protected ActionImpact impact(Change change) {
        return change.suppressed()
                ? ActionImpact.REVERSIBLE
                : change.serial() > 0 ? ActionImpact.IRREVERSIBLE : ActionImpact.NONE;
    }

    @Override
    protected void check(Action action, Change change) {
        if (change.suppressed()) {
            return;
        }
        ContactBook book = books.of(action);
        book.transaction().lockServerWide();
        long serial = change.undo() == null
                ? suppressions
                        .holdingFor(SuppressionOwners.of(book), change.address())
                        .map(Suppression::serial)
                        .orElse(0L)
                : serialOfMembersRow(action, change);
        if (serial != change.serial()) {
            throw Refusal.of(Refusal.Code.CONFLICT, "The suppression has been renewed or lifted since.");
        }
    }

    @Override
    protected AppliedChange<Change> apply(Action action, Change change) {
        ContactBook book = books.of(action);
        book.transaction().lockServerWide();
        if (change.undo() instanceof Undo undo) {
            // The undo of a suppression removes only what that added, and so leaves an unsubscribe in force.
            if (!change.suppressed()) {
                suppressions.remove(membersRow(action, change));
                book.transaction().entities().flush();
            }
            undo.rows().stream()
                    .filter(row -> row.accountId().isEmpty() || book.accounts().contains(row.accountId()))
                    .forEach(row -> suppressions.store(book.transaction(), action.member(), row));
            return AppliedChange.permanent();
        }
        if (change.suppressed()) {
            var undo = new Undo(membersRow(action, change).stream()
                    .map(StoredSuppression::content)
                    .toList());
            suppressions.addForMember(
                    action.member(), change.address(), Suppression.Reason.MANUAL, change.note(), clock.instant());
            return AppliedChange.undoneBy(
                    new Change(change.address(), false, null, serialOfMembersRow(action, change), undo));
        }
        List<Content> lifted = suppressions.lift(SuppressionOwners.of(book), change.address());
        return lifted.isEmpty()
                ? AppliedChange.nothing()
                : AppliedChange.undoneBy(new Change(change.address(), true, null, 0, new Undo(lifted)));
    }

    @Override
    public ReviewHeadline headline(Change change) {
        return change.suppressed()
                ? new ReviewHeadline("Keep campaigns from an address", change.address(), "Approve")
                : new ReviewHeadline("Let campaigns reach an address again", change.address(), "Approve and lift it");
    }

    @Override
    @Transactional
    public ReviewContent describe(Action action, Change change) {
        Optional<Suppression> lifted = change.suppressed()
                ? Optional.empty()
                : suppressions.holdingFor(SuppressionOwners.of(books.of(action)), change.address());
        List<Fact> facts = List.of(
                Fact.of("Address", change.address()),
                Fact.of(
                        "Reason given",
                        Optional.ofNullable(change.note()).stream().toList()));
        return new ReviewContent(lifted.map(this::warningOf).stream().toList(), facts, List.of(), List.of());
    }

    /** Forgets the people's addresses, in the rows and in the actions. A suppression that waits for review is left to take effect. */
    void forget(@Observes ContactErasureEvent event) {
        suppressions.forgetAddresses(event.transaction(), event.member(), event.addressKeys());
        Set<String> digests = Set.copyOf(suppressions.digestsOf(event.addressKeys()));
        new ActionErasure(event.transaction(), clock.instant())
                .forgetMatching(
                        NAME,
                        event.member(),
                        Change.class,
                        change -> (!change.suppressed() && digests.contains(suppressions.digestOf(change.address())))
                                || (change.undo() instanceof Undo undo
                                        && undo.rows().stream()
                                                .map(Content::digest)
                                                .anyMatch(digests::contains)));
    }

    /** An undo must not restore a row for a later account with the same id. */
    void forget(@Observes ResourceErasureEvent erasure) {
        if (erasure.kind().equals(MailSettings.ACCOUNTS)) {
            new ActionErasure(erasure.transaction(), erasure.now())
                    .forgetMatching(
                            NAME,
                            null,
                            Change.class,
                            change -> change.undo() instanceof Undo undo
                                    && undo.rows().stream()
                                            .map(Content::accountId)
                                            .anyMatch(erasure.id()::equals));
        }
    }

    private List<StoredSuppression> membersRow(Action action, Change change) {
        return suppressions.rowsOf(SuppressionOwners.ofMemberOnly(action.member()), List.of(change.address()));
    }

    private long serialOfMembersRow(Action action, Change change) {
        return membersRow(action, change).stream()
                .mapToLong(row -> row.toSuppression().serial())
                .findAny()
                .orElse(0);
    }

    private ReviewContent.Warning warningOf(Suppression held) {
        return new ReviewContent.Warning(
                held.reason().meaning(),
                "That was on "
                        + DateInputParser.inWords(
                                held.since(), settings.server().timeZone())
                        + (held.through() == null ? "" : ", under their other address " + held.through())
                        + (held.note() == null ? "." : ": " + held.note())
                        + (held.reason().compareTo(Suppression.Reason.UNSUBSCRIBED) >= 0
                                ? " Lift it only if they have asked you to."
                                : ""));
    }
}
