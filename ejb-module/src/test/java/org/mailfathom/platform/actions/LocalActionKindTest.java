package org.mailfathom.platform.actions;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.SendingTestBase;
import org.mailfathom.platform.access.Requester;
import org.mailfathom.platform.actions.review.ActionReviews;
import org.mailfathom.platform.core.ActionId;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.lifecycle.TestServer;

/** A change to our own rows: applied in its caller's transaction or held for review, and undone by its inverse. */
@Tag("store")
class LocalActionKindTest extends SendingTestBase {
    record Rename(String from, String to) {}

    /** Renames the one row of a table. A name in capitals is for good, and the name "secret" needs a review. */
    @Component
    static class RenameKind extends LocalActionKind<Rename> {
        Runnable whileProposing = () -> {};

        @Inject
        Database database;

        RenameKind() {
            super("rename", "Rename the label", Rename.class);
        }

        @Override
        protected AppliedChange<Rename> apply(Action action, Rename change) {
            String before = label();
            database.run(transaction -> transaction.update("update label set name = ?", change.to()));
            if (!before.equals(change.from())) {
                throw Refusal.of(Refusal.Code.CONFLICT, "It has been renamed since.");
            }
            return change.to().equals("FINAL")
                    ? AppliedChange.permanent()
                    : AppliedChange.undoneBy(new Rename(change.to(), change.from()));
        }

        @Override
        protected ActionImpact impact(Rename change) {
            whileProposing.run();
            return change.to().equals("secret") ? ActionImpact.IRREVERSIBLE : ActionImpact.REVERSIBLE;
        }

        @Override
        public ReviewContent describe(Action action, Rename change) {
            return ReviewContent.of(List.of(ReviewContent.Fact.of("New name", change.to())));
        }

        String label() {
            return database.call(transaction -> transaction.first("select name from label", row -> row.getString(1)))
                    .orElseThrow();
        }
    }

    private RenameKind kind;
    private Database database;

    @BeforeEach
    void startWithOneLabel() throws IOException {
        server.moreBeans.add(RenameKind.class);
        restart();
        database.run(transaction -> transaction.update("create table label (name varchar)"));
        database.run(transaction -> transaction.update("insert into label values ('old')"));
    }

    @Test
    void aChangeCommitsOrRollsBackWithItsCallersTransaction() {
        assertThatThrownBy(() -> database.run(transaction -> {
                    assertThat(rename("old", "lost").state()).isEqualTo(ActionState.COMPLETED);
                    assertThat(kind.label()).isEqualTo("lost");
                    throw Refusal.invalidArgument("The use case refuses after all.");
                }))
                .isInstanceOf(Refusal.class);
        assertThatThrownBy(() -> rename("wrong", "refused")).hasMessageContaining("renamed since");
        assertThat(rowsOf("action")).isZero();

        assertThat(rename("old", "new").counts()).isEqualTo(ItemCounts.ONE_COMPLETED);

        assertThat(kind.label()).isEqualTo("new");
    }

    @Test
    void aHeldChangeIsAppliedAfterApprovalUnlessItNoLongerFits() {
        ActionReport first = rename("old", "secret");
        ActionReport second = rename("old", "secret");
        assertThat(first.state()).isEqualTo(ActionState.AWAITING_REVIEW);
        assertThat(kind.label()).isEqualTo("old");

        approve(first, ActionState.COMPLETED);
        assertThat(kind.label()).isEqualTo("secret");
        rename("secret", "other");

        assertThat(approve(second, ActionState.STALE).reason()).isEqualTo("It has been renamed since.");
        assertThat(kind.label()).isEqualTo("other");
    }

    @Test
    void anUndoAppliesTheInverseOnceAndThenKeepsNoInput() {
        ActionReport done = rename("old", "new");

        ActionReport undo = undo(done);

        assertThat(kind.label()).isEqualTo("old");
        assertThat(undo.undoes()).isEqualTo(done.actionId());
        assertThat(get(done).state()).isEqualTo(ActionState.UNDONE);
        assertThat(undo(done)).isEqualTo(undo);
        assertThatThrownBy(() -> undo(undo)).hasMessageContaining("is an undo");
        assertThat(rowsOf("action_input")).isZero();
    }

    @Test
    void anUndoWaitsIfItsInverseWouldAndIsRefusedIfTheRowHasChanged() {
        ActionReport first = rename("old", "secret");
        approve(first, ActionState.COMPLETED);
        ActionReport second = rename("secret", "open");

        assertThatThrownBy(() -> undo(first)).hasMessageContaining("renamed since");
        ActionReport undo = undo(second);
        assertThat(kind.label()).isEqualTo("open");
        approve(undo, ActionState.COMPLETED);

        assertThat(kind.label()).isEqualTo("secret");
        assertThat(get(first).state()).isEqualTo(ActionState.COMPLETED);
    }

    @Test
    void theMemberFindsAChangeUnderChangesAndUndoesIt() {
        ActionReport done = rename("old", "new");
        assertThat(server.asMember("owner", ActionReviews.class, reviews -> reviews.changes(null))
                        .items())
                .map(item -> item.action().id())
                .containsExactly(done.actionId());

        server.asMember("owner", ActionReviews.class, reviews -> reviews.undo(done.actionId()));

        TestServer.eventually(() -> assertThat(get(done).state()).isEqualTo(ActionState.UNDONE));
        assertThat(kind.label()).isEqualTo("old");
    }

    @Test
    void aPermanentOrErasedChangeKeepsNoInputAndCannotBeUndone() {
        ActionReport erased = rename("old", "new");
        ActionReport permanent = rename("new", "FINAL");
        assertThat(rowsOf("action_input")).isOne();

        // Only the inverse renames it to "old".
        erase("old");

        assertThat(rowsOf("action_input")).isZero();
        assertThatThrownBy(() -> undo(erased)).hasMessageContaining("was not kept");
        assertThatThrownBy(() -> undo(permanent)).hasMessageContaining("was not kept");
    }

    @Test
    void aChangeIsFlushedToTheDiskAfterItsCallersCommit() throws IOException {
        TestServer.assumeH2();
        List<String> flushers = flushersDuring(() -> {
            database.run(transaction -> rename("old", "new"));
            rename("new", "newer");
        });

        assertThat(flushers).hasSize(2);
        // The first comes after the caller's commit, and so not from within the change.
        assertThat(flushers.getFirst()).doesNotContain("flushAfterCommit");
    }

    /** The stack trace of each call by this thread that puts H2's journal on the disk. */
    private List<String> flushersDuring(Runnable work) throws IOException {
        Path file = server.home.directory().resolve("flushes.jfr");
        try (var recording = new Recording()) {
            recording.enable("jdk.FileForce").withThreshold(Duration.ZERO).withStackTrace();
            recording.start();
            work.run();
            recording.dump(file);
        }
        return RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getThread().getJavaThreadId()
                        == Thread.currentThread().threadId())
                .map(event -> event.getStackTrace().getFrames().stream()
                        .map(frame -> frame.getMethod().getType().getName() + "."
                                + frame.getMethod().getName())
                        .collect(joining(" ")))
                .filter(stack -> stack.contains("H2DatabaseFile.flush"))
                .toList();
    }

    @Test
    void anErasureEndsAChangeThatAWorkerHasClaimedAndNotBegun() {
        ActionReport waiting = rename("old", "secret");
        Action claimed = server.bean(ActionEngine.class).change(waiting.actionId(), locked -> {
            locked.decide(true, "owner", locked.version(), server.clock.instant());
            locked.claim(server.clock.instant());
        });

        erase("secret");
        kind.run(new ActionAttempt<>(claimed, new Rename("old", "secret"), database, server.clock));

        assertThat(get(waiting).state()).isEqualTo(ActionState.STALE);
        assertThat(kind.label()).isEqualTo("old");
        assertThat(rowsOf("action_input")).isZero();
    }

    @Test
    void anUndoDoesNotRestoreWhatWasErasedWhileItWasProposed() {
        ActionReport first = rename("old", "new");
        ActionReport second = rename("new", "newer");

        kind.whileProposing = () -> erase("newer");
        assertThatThrownBy(() -> undo(second)).hasMessageStartingWith("too_late");
        kind.whileProposing = () -> erase("old");
        assertThatThrownBy(
                        () -> server.asMember("owner", ActionReviews.class, reviews -> reviews.undo(first.actionId())))
                .hasMessageStartingWith("too_late");

        assertThat(kind.label()).isEqualTo("newer");
        assertThat(rowsOf("action_input")).isZero();
    }

    @Test
    void aCredentialCannotUndoWithAPermissionThatItHasLost() throws IOException {
        ActionReport done = server.as(
                "trusted",
                ActionEngine.class,
                actions -> actions.applyOrHold(kind.propose(
                        new Rename("old", "new"), MailPermissions.CONTACTS_WRITE, MailPermissions.AUDIENCE_WRITE)));

        server.moreCredentials =
                "{name: trusted, apiKey: 'file:other-key', review: none, permissions: [mailfathom.mail.contacts.write]}";
        restart();

        assertThatThrownBy(() -> server.as("trusted", CallerActions.class, actions -> actions.undo(done.actionId())))
                .hasMessageStartingWith("forbidden");
        assertThat(kind.label()).isEqualTo("new");
    }

    @Test
    void aMembersOwnChangeDoesNotRunOnceTheyHaveLeft() throws IOException {
        ActionId ordered = orderForLater();

        server.moreSettings = "members: [{name: ann}]";
        restart();
        skip(Duration.ofHours(2));

        assertThat(server.bean(ActionEngine.class).find(ordered).orElseThrow().failure())
                .isEqualTo(ActionFailureReason.GRANT_LOST);
        assertThat(kind.label()).isEqualTo("old");
    }

    @Test
    void aRestoreEndsAMembersOwnPendingChange() {
        ActionId ordered = orderForLater();

        database.run(transaction -> RestoredActionExpiry.markStale(transaction, server.clock.instant()));

        assertThat(server.bean(ActionEngine.class).find(ordered).orElseThrow().state())
                .isEqualTo(ActionState.STALE);
    }

    @Test
    void theDefaultOwnersInversesGoWhenItsRowsPassToANamedMember() throws IOException {
        rename("old", "new");
        restart();
        assertThat(rowsOf("action_input")).isOne();

        server.moreSettings = "members: [{name: ann}]";
        restart();

        TestServer.eventually(() -> assertThat(rowsOf("action_input")).isZero());
    }

    private void restart() throws IOException {
        start();
        kind = server.bean(RenameKind.class);
        database = server.bean(Database.class);
    }

    /** Stores a change as the console stores an undo, but due in an hour. */
    private ActionId orderForLater() {
        var proposed = kind.propose(new Rename("old", "new"))
                .scheduledFor(server.clock.instant().plus(Duration.ofHours(1)));
        return database.call(transaction -> server.bean(ActionEngine.class)
                        .enqueue(transaction, new Requester("assistant", null, "owner"), proposed, "owner"))
                .id();
    }

    private void erase(String name) {
        database.run(transaction -> new ActionErasure(transaction, server.clock.instant())
                .forgetMatching(
                        "rename", null, Rename.class, change -> change.to().equals(name)));
    }

    private ActionReport rename(String from, String to) {
        return server.call(
                ActionEngine.class,
                actions -> actions.applyOrHold(kind.propose(new Rename(from, to), MailPermissions.CONTACTS_WRITE)));
    }

    private ActionReport approve(ActionReport waiting, ActionState expected) {
        assertThat(server.decide(waiting.actionId(), ActionReviews.Decision.APPROVE))
                .isTrue();
        TestServer.eventually(() -> assertThat(get(waiting).state()).isEqualTo(expected));
        return get(waiting);
    }

    private ActionReport get(ActionReport action) {
        return server.call(CallerActions.class, actions -> actions.get(action.actionId()));
    }

    private ActionReport undo(ActionReport done) {
        return server.call(CallerActions.class, actions -> actions.undo(done.actionId()));
    }

    private long rowsOf(String table) {
        return database.call(transaction -> transaction.numbers("select count(*) from " + table))
                .getFirst();
    }
}
