package org.mailfathom.mail.actions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mailfathom.mail.compose.ComposeRequest.AnswerMode.SENDER_ONLY;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.mail.SendingTestBase;
import org.mailfathom.mail.compose.ComposeRequest;
import org.mailfathom.mail.outbox.OutboxAdministration;
import org.mailfathom.mail.outbox.OutgoingEmailStatus;
import org.mailfathom.mail.outbox.SendStage;
import org.mailfathom.platform.access.AuditQueries;
import org.mailfathom.platform.actions.CallerActions;
import org.mailfathom.platform.actions.review.ActionReviews;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Mail;

/** A decision is single-use, and dies with its deadline, its grant or its source. */
class ReviewTest extends SendingTestBase {
    private static final String LIMITED = "{name: limited, apiKey: 'file:third-key', %s}";

    @Test
    void nothingLeavesBeforeApprovalAndEightClicksSendOne() throws IOException, InterruptedException {
        start();
        OutgoingEmailStatus mail = send("assistant", toBo(""));
        start();
        skip(Duration.ofHours(1));
        assertThat(smtp.commands).isEmpty();

        try (ExecutorService clicks = Executors.newFixedThreadPool(8)) {
            assertThat(clicks.invokeAll(Collections.<Callable<Boolean>>nCopies(8, () -> approve(mail))))
                    .filteredOn(Future::resultNow)
                    .hasSize(1);
        }

        awaitStage("assistant", mail, SendStage.SENT);
        assertThat(server.decide(mail.outgoingEmailId(), ActionReviews.Decision.REJECT))
                .isFalse();
        assertThat(smtp.delivered).hasSize(1);
        assertThat(server.as(
                                "operator",
                                AuditQueries.class,
                                audit -> audit.read(
                                        new AuditQueries.Filter("owner", null, null, null, null, null), 9, null))
                        .entries())
                .map(event -> event.operation() + event.ids())
                .containsExactly("approve[" + mail.outgoingEmailId().value() + "]");
    }

    @Test
    void whatIsRejectedCancelledOrExpiredCannotBeApprovedOrRequeued() throws IOException {
        start();
        List<OutgoingEmailStatus> mails =
                Stream.generate(() -> send("assistant", toBo(""))).limit(3).toList();
        server.decide(mails.get(0).outgoingEmailId(), ActionReviews.Decision.REJECT);
        List.of(1, 2)
                .forEach(twice -> server.call(
                        CallerActions.class,
                        actions -> actions.cancel(mails.get(1).outgoingEmailId())));
        server.clock.advance(Duration.ofHours(73));

        assertThat(mails)
                .noneMatch(this::approve)
                .map(mail -> now("assistant", mail).state())
                .containsExactly(SendStage.REJECTED, SendStage.CANCELLED, SendStage.EXPIRED);
        assertThat(mails)
                .map(mail -> server.as(
                        "operator",
                        OutboxAdministration.class,
                        outbox -> outbox.requeue(mail.outgoingEmailId().value(), true)))
                .containsOnly(OutboxAdministration.Verdict.STAGE_DOES_NOT_ALLOW_IT);
        assertThat(smtp.commands).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "permissions: [mailfathom.mail.read]",
                "permissions: [mailfathom.mail.send, mailfathom.mail.schedule.write]",
                "accounts: []",
                "member: bo"
            })
    void aLostGrantEndsWhatWaitsAndWhatIsApproved(String narrowed) throws IOException {
        imap.deliver(Mail.about("Question"));
        server.moreSettings = "members: [{name: owner}, {name: bo}]";
        server.moreCredentials = LIMITED.formatted("");
        start();
        OutgoingEmailStatus waiting = send("limited", answering("Question", SENDER_ONLY, ""));
        OutgoingEmailStatus approved = send(
                "limited",
                answering("Question", SENDER_ONLY, ""),
                server.clock.instant().plusSeconds(3_600));
        approve(approved);

        server.moreCredentials = LIMITED.formatted(narrowed);
        start();
        skip(Duration.ofHours(1));

        assertThat(approve(waiting)).isFalse();
        assertThat(server.as(
                                "operator",
                                OutboxAdministration.class,
                                outbox -> outbox.list(null, SendStage.STALE, 9, null))
                        .sends())
                .map(OutboxAdministration.Send::lastFailureCode)
                .containsExactly("grant_lost", "grant_lost");
        assertThat(smtp.commands).isEmpty();
    }

    @Test
    void whatACredentialScheduledWhileItWasTrustedWaitsOnceItIsNot() throws IOException {
        start();
        OutgoingEmailStatus mail =
                send("trusted", toBo(""), server.clock.instant().plusSeconds(3_600));
        server.moreCredentials = TRUSTED.replace("none", "irreversible");
        start();

        skip(Duration.ofHours(1));

        assertThat(now("trusted", mail).state()).isEqualTo(SendStage.AWAITING_REVIEW);
        approve(mail);
        awaitStage("trusted", mail, SendStage.SENT);
    }

    @Test
    void aReplyGoesStaleIfItsMailIsDeletedOrHiddenAndNotIfItIsMoved() throws IOException {
        Stream.of("Deleted", "Hidden", "Moved").forEach(subject -> imap.deliver(Mail.about(subject), "Clients"));
        imap.create("HR");
        server.poll = Duration.ofHours(1);
        server.start(TestServer.account("work", imap, smtp.setting(), "folders: {hidden: [HR]}"));
        TestServer.eventually(() -> assertThat(server.list("")).hasSize(3));
        List<OutgoingEmailStatus> replies = Stream.of("Deleted", "Hidden", "Moved")
                .map(subject -> send("assistant", answering(subject, SENDER_ONLY, "")))
                .toList();

        imap.expunge("Clients", 1);
        imap.move("Clients", 2, "HR");
        imap.move("Clients", 3, "Archive");
        replies.forEach(reply -> server.asMember(
                "owner",
                ActionReviews.class,
                reviews -> reviews.decide(reply.outgoingEmailId(), ActionReviews.Decision.APPROVE, 0)));

        awaitStage("assistant", replies.get(0), SendStage.STALE);
        awaitStage("assistant", replies.get(1), SendStage.STALE);
        awaitStage("assistant", replies.get(2), SendStage.SENT);
        assertThat(smtp.only().text()).contains("Subject: Re: Moved");
    }

    @Test
    void aMembersListHoldsTheirOwnAloneAndTheyCanCancelWhatIsScheduled() throws IOException {
        server.moreSettings = "members: [{name: owner}, {name: bo}]";
        start();
        OutgoingEmailStatus waiting = send("assistant", toBo(""));
        OutgoingEmailStatus scheduled =
                send("trusted", toBo(""), server.clock.instant().plusSeconds(3_600));

        ActionReviews.Overview overview = server.asMember("owner", ActionReviews.class, ActionReviews::overview);
        assertThat(overview.waiting()).map(item -> item.action().id()).containsExactly(waiting.outgoingEmailId());
        assertThat(overview.coming()).map(item -> item.action().id()).containsExactly(scheduled.outgoingEmailId());
        assertThat(server.asMember("bo", ActionReviews.class, ActionReviews::overview))
                .isEqualTo(new ActionReviews.Overview(List.of(), 0, List.of(), List.of()));

        server.decide(scheduled.outgoingEmailId(), ActionReviews.Decision.CANCEL);
        assertThat(now("trusted", scheduled).state()).isEqualTo(SendStage.CANCELLED);
    }

    @Test
    void whatIsOverIsForgottenInTime() throws IOException {
        imap.deliver(Mail.about("Plans").with("plans.txt", "text/plain", new byte[9]));
        start();
        OutgoingEmailStatus mail =
                send("assistant", answering("Plans", ComposeRequest.AnswerMode.FORWARD, "to: [bo@example.org]"));
        server.decide(mail.outgoingEmailId(), ActionReviews.Decision.REJECT);

        Map.of("stored_file", 1, "action_input", 31, "action", 91).entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .forEach(kept -> {
                    assertThat(rowsOf(kept.getKey())).isOne();
                    skip(Duration.ofDays(kept.getValue()));
                    TestServer.eventually(
                            () -> assertThat(rowsOf(kept.getKey())).isZero());
                });
    }

    private long rowsOf(String table) {
        return server.bean(Database.class)
                .call(transaction -> transaction.numbers("select count(*) from " + table))
                .getFirst();
    }
}
