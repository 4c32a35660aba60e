package org.mailfathom.team;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mailfathom.platform.core.Refusal.Code.CONFLICT;
import static org.mailfathom.platform.core.Refusal.Code.NOT_FOUND;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.mailfathom.platform.actions.ActionCleanup;
import org.mailfathom.platform.actions.ActionReport;
import org.mailfathom.platform.actions.ActionState;
import org.mailfathom.platform.actions.ReviewContent;
import org.mailfathom.platform.actions.review.ActionReviews;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.lifecycle.TestServer;

/** What agents do to posts: review, undo and retries. */
class PostActionsTest extends TeamTestBase {
    @Test
    void aPostWaitsAndItsReviewShowsTheTextTheFilesAndWhoWillSeeIt() throws IOException {
        String attachment = attachmentOf(post("ann", "Source", upload("ann", "plan.txt")));

        ActionReport asked = publish("bo", "We **ship** on Friday", attachment);

        assertThat(asked.state()).isEqualTo(ActionState.AWAITING_REVIEW);
        assertThat(asked.result()).containsEntry("revision", 1).containsKeys("postId", "url");
        assertThat(found("bo", "Friday")).isEmpty();
        ReviewContent review = review("bo", asked);
        assertThat(review.passages().toString()).contains("We **ship** on Friday");
        assertThat(review.files()).extracting(AttachedFile::fileName).containsExactly("plan.txt");
        assertThat(review.facts().toString()).contains("ann, al, bo, cy").doesNotContain("gus");

        approve("bo", asked);

        assertThat(now("bo", asked).result()).isEqualTo(asked.result());
        assertThat(read("cy", refOf(asked)).post())
                .extracting(PostReading.PostView::author, PostReading.PostView::text, PostReading.PostView::byAgent)
                .containsExactly("bo", "We **ship** on Friday", true);
    }

    @Test
    void underExternalAPostIsMadeAtOnceAndOnlyOnceAndCanBeUndone() {
        ActionReport first = write("quick", tools -> tools.publish(null, "Hello", List.of(), "key"));

        assertThat(first.state()).isEqualTo(ActionState.COMPLETED);
        assertThat(write("quick", tools -> tools.publish(null, "Hello", List.of(), "key")))
                .isEqualTo(first);
        assertRefused(CONFLICT, () -> write("quick", tools -> tools.publish(null, "Another", List.of(), "key")));
        assertThat(found("cy", "")).containsExactly("Hello");

        assertThat(undo("quick", first).state()).isEqualTo(ActionState.COMPLETED);
        assertThat(found("cy", "")).isEmpty();
    }

    @Test
    void anUndoTakesNobodysCommentAway() {
        ActionReport published = publish("quick", "Hello");
        comment("cy", refOf(published), "Welcome");

        assertRefused(CONFLICT, () -> undo("quick", published));
        assertThat(read("cy", refOf(published)).comments()).hasSize(1);
    }

    @Test
    void aDeletionHappensAtOnceAndItsUndoWaitsAndBringsBackTheComments() throws IOException {
        PostRef post = post("bo", "Hello");
        comment("cy", post, "Welcome", upload("cy", "map.txt"));
        String attachment =
                read("cy", post).comments().getFirst().attachments().getFirst().attachmentId();

        ActionReport deleted = write("bo", tools -> tools.delete(post, 1, null));

        assertThat(found("cy", "welcome")).isEmpty();
        assertRefused(NOT_FOUND, () -> read("cy", post));
        assertRefused(NOT_FOUND, () -> server.asMember("cy", Feed.class, feed -> feed.file(attachment)));
        approve("bo", undo("bo", deleted));
        assertThat(found("cy", "welcome")).containsExactly("Hello");
    }

    @Test
    void aDeletionThatCanNoLongerBeUndoneLeavesNoRowAndNoFile() throws IOException {
        PostRef post = post("bo", "Hello", upload("bo", "plan.txt"));
        comment("cy", post, "Welcome", upload("cy", "map.txt"));
        write("bo", tools -> tools.delete(post, null, null));

        cleanUpAfter(Duration.ofDays(29));
        assertThat(count("team_post")).isEqualTo(2);
        cleanUpAfter(Duration.ofDays(31));
        assertThat(count("team_post")).isZero();
        assertThat(count("stored_file")).isZero();
    }

    @Test
    void anEditKeepsWhatItOmitsAndItsUndoBringsBackTextAndFiles() throws IOException {
        PostRef post = post("bo", "Draft", upload("bo", "plan.txt"));

        ActionReport reworded = write("quick", tools -> tools.edit(post, "Final", null, 1, null));
        assertThat(reworded.result()).containsEntry("revision", 2);
        assertThat(read("cy", post).post().attachments()).hasSize(1);
        assertRefused(CONFLICT, () -> write("quick", tools -> tools.edit(post, "Late", null, 1, null)));

        ActionReport stripped = write("quick", tools -> tools.edit(post, null, List.of(), null, null));
        assertThat(read("cy", post).post().attachments()).isEmpty();
        assertRefused(CONFLICT, () -> undo("quick", reworded));
        server.clock.advance(Duration.ofDays(20));
        server.bean(FileStore.class).deleteUnheld();
        undo("quick", stripped);

        assertThat(read("cy", post).post().text()).isEqualTo("Final");
        var bytes = new ByteArrayOutputStream();
        server.asMember("cy", Feed.class, feed -> feed.file(attachmentOf(post)))
                .bytes()
                .writeTo(bytes);
        assertThat(bytes.toString(UTF_8)).isEqualTo("Inside plan.txt");
    }

    @Test
    void anAgentsEditIsMarkedUntilItIsUndone() {
        PostRef post = post("bo", "Mine");
        ActionReport edited = write("quick", tools -> tools.edit(post, "Polished", null, null, null));
        assertThat(read("cy", post).post().byAgent()).isTrue();

        undo("quick", edited);

        assertThat(read("cy", post).post().byAgent()).isFalse();
    }

    @Test
    void aWaitingEditNeverOverwritesALaterOne() {
        PostRef post = post("bo", "Draft");
        ActionReport asked = write("bo", tools -> tools.edit(post, "By the agent", null, null, null));
        assertThat(review("bo", asked).passages())
                .extracting(ReviewContent.Passage::heading)
                .containsExactly("Changes to the text");

        inConsole("bo", posts -> posts.edit(post, "By hand", List.of(), 1));
        review("bo", asked);

        assertThat(now("bo", asked).state()).isEqualTo(ActionState.STALE);
        assertThat(found("cy", "")).containsExactly("By hand");
    }

    @Test
    void aCommentWaitsWithItsPostAsContextAndIsStaleOnceThatIsDeleted() {
        PostRef post = post("ann", "Who comes to lunch?");
        ActionReport asked = write("bo", tools -> tools.publish(post.id(), "I do", List.of(), null));
        assertThat(review("bo", asked).facts().toString()).contains("ann: Who comes to lunch?");

        inConsole("ann", posts -> posts.delete(post));

        assertThat(now("bo", asked).state()).isEqualTo(ActionState.STALE);
        assertThat(count("action_input")).isZero();
    }

    @Test
    void aWaitingPostDoesNotFollowItsMemberToAnotherCompany() throws IOException {
        ActionReport asked = publish("bo", "For Acme alone");
        server.member("bo", "globex", "member").reconfigure();

        review("bo", asked);

        assertThat(now("bo", asked).state()).isEqualTo(ActionState.STALE);
    }

    private ReviewContent review(String member, ActionReport action) {
        return server.asMember(member, ActionReviews.class, reviews -> reviews.open(action.actionId()))
                .content();
    }

    private void approve(String member, ActionReport action) {
        assertThat(server.decideAs(member, action.actionId(), ActionReviews.Decision.APPROVE))
                .isTrue();
        TestServer.eventually(() -> assertThat(now(member, action).state()).isEqualTo(ActionState.COMPLETED));
    }

    private void cleanUpAfter(Duration time) {
        Instant then = server.clock.instant().plus(time);
        server.bean(Database.class)
                .run(transaction -> server.bean(PostErasure.class)
                        .deleteLongHidden(new ActionCleanup.Running(transaction, then, then)));
    }
}
