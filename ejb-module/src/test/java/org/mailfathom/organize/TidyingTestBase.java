package org.mailfathom.organize;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.mailfathom.database.Database;
import org.mailfathom.lifecycle.TestServer;
import org.mailfathom.lifecycle.WritingTestBase;
import org.mailfathom.review.ActionReport;
import org.mailfathom.review.ActionState;
import org.mailfathom.review.Counts;
import org.mailfathom.review.OwnActions;
import org.mailfathom.review.Remark;
import org.mailfathom.review.Reviews;
import org.mailfathom.review.Showing;
import org.mailfathom.search.Filters;
import org.mailfathom.search.Selecting;
import org.mailfathom.testing.Mail;

/** Changes to mail, as the credential "trusted" unless another is named. */
public abstract class TidyingTestBase extends WritingTestBase {
    protected TidyingTestBase() {
        imap.capabilities = "IDLE UIDPLUS MOVE";
        imap.create("Archive", "\\Archive");
        imap.create("Trash", "\\Trash");
        imap.create("Junk", "\\Junk");
    }

    protected void deliver(int count, String subject, String... folders) {
        IntStream.range(0, count).forEach(number -> imap.deliver(Mail.about(subject + " " + number), folders));
    }

    protected Emails select(String query) {
        return select("trusted", query);
    }

    protected Emails select(String credential, String query) {
        return Emails.selected(
                server.as(credential, Selecting.class, selecting -> selecting.select(query, Filters.NONE))
                        .selectionId());
    }

    protected Emails one(String query) {
        return Emails.of(server.only(query).storedEmailId());
    }

    protected ActionReport askToMove(String credential, Emails emails, String folder) {
        return server.as(credential, Organizing.class, organizing -> organizing.move(emails, folder, false, null));
    }

    protected ActionReport move(Emails emails, String folder) {
        return ended(askToMove("trusted", emails, folder));
    }

    protected ActionReport delete(Emails emails) {
        return ended(server.as("trusted", Organizing.class, organizing -> organizing.delete(emails, null)));
    }

    protected ActionReport undo(ActionReport done) {
        return ended(server.as("trusted", OwnActions.class, actions -> actions.undo(done.actionId())));
    }

    protected ActionReport now(String credential, ActionReport action) {
        return server.as(credential, OwnActions.class, actions -> actions.get(action.actionId()));
    }

    protected ActionReport ended(ActionReport action) {
        return ended("trusted", action);
    }

    /** Lets each pause between two attempts pass at once. */
    protected ActionReport ended(String credential, ActionReport action) {
        TestServer.eventually(() -> {
            ActionReport report = now(credential, action);
            if (report.state() == ActionState.QUEUED && report.failureCode() != null) {
                server.clock.advance(Duration.ofSeconds(1));
            }
            assertThat(report.state().hasEnded()).as("%s", report).isTrue();
        });
        return now(credential, action);
    }

    /** Until all that the mail server holds now has been judged, and what followed from that is done. */
    protected void awaitSorting() {
        server.awaitMirror();
        TestServer.eventually(() -> assertThat(
                        server.bean(Database.class)
                                .<List<Long>>call(
                                        transaction -> transaction.numbers(
                                                "select email_id from arrival union select serial from action where state in ('QUEUED', 'RUNNING')")))
                .isEmpty());
        server.awaitMirror();
    }

    protected Showing review(ActionReport action) {
        return server.asMember("owner", Reviews.class, reviews -> reviews.open(action.actionId()))
                .showing();
    }

    protected static Map<String, List<String>> factsOf(Showing showing) {
        return showing.facts().stream()
                .collect(toMap(
                        Showing.Fact::label,
                        fact -> fact.lines().stream()
                                .map(line -> line.text() + (line.aside() == null ? "" : " (" + line.aside() + ")"))
                                .toList()));
    }

    protected static void assertEnded(
            ActionReport action, ActionState state, int completed, int failed, int unknown, int untouched) {
        assertThat(List.of(action.state(), action.counts()))
                .as("%s", action)
                .containsExactly(state, new Counts(completed, failed, unknown, untouched));
    }

    protected static Map<String, Integer> detailsOf(ActionReport action) {
        return action.details().stream().collect(toMap(Remark::code, Remark::count));
    }

    /** The subjects that the mail server holds in a folder, sorted. */
    protected List<String> subjectsIn(String folder) {
        return imap.mailsIn(folder).values().stream()
                .map(text -> text.replaceFirst("(?s).*?Subject: ([^\r]*).*", "$1"))
                .sorted()
                .toList();
    }
}
