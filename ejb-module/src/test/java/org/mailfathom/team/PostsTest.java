package org.mailfathom.team;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.mailfathom.platform.core.Refusal.Code.CONFLICT;
import static org.mailfathom.platform.core.Refusal.Code.FORBIDDEN;
import static org.mailfathom.platform.core.Refusal.Code.INVALID_ARGUMENT;
import static org.mailfathom.platform.core.Refusal.Code.INVALID_CURSOR;
import static org.mailfathom.platform.core.Refusal.Code.LIMIT_EXCEEDED;
import static org.mailfathom.platform.core.Refusal.Code.NOT_FOUND;

import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.mailfathom.platform.access.AuditQueries;
import org.mailfathom.platform.actions.ActionReport;
import org.mailfathom.platform.actions.ActionState;
import org.mailfathom.platform.attachments.Pictures;
import org.mailfathom.platform.audit.AuditEvent;
import org.mailfathom.platform.audit.AuditedIdFinder;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.ResultBudget;
import org.mailfathom.platform.events.DomainEvent;
import org.mailfathom.platform.maintenance.MemberErasure;
import org.mailfathom.testing.Pages;

/** Reading, finding and changing posts, and who may. */
class PostsTest extends TeamTestBase {
    @Singleton
    static final class Events {
        final List<DomainEvent> seen = new CopyOnWriteArrayList<>();

        void observe(@Observes DomainEvent event) {
            seen.add(event);
        }
    }

    @Override
    void prepare() {
        server.moreBeans.add(Events.class);
        server.credential("writer", "bo", "permissions: [mailfathom.team.posts.write]", "review: none");
    }

    @Test
    void postsAreListedNewestFirstAndFoundByCommentsFileNamesAndOperators() throws IOException {
        PostRef budget = post("ann", "The budget is ready", upload("ann", "forecast.txt"));
        post("bo", "Lunch at noon");
        comment("cy", budget, "What about the quokka?");

        assertThat(found("bo", null)).containsExactly("Lunch at noon", "The budget is ready");
        assertThat(List.of("budgets", "quokka", "forecast", "author:ann", "has:attachment", "has:comment", "-lunch"))
                .allSatisfy(query -> assertThat(found("bo", query)).as(query).containsExactly("The budget is ready"));
        PostReading.PostView hit = server.as("bo", PostReading.class, reading -> reading.search("quokka", 5, null))
                .posts()
                .getFirst();
        assertThat(hit.commentCount()).isOne();
        assertThat(hit.snippets()).singleElement().asString().contains("**quokka**");
    }

    @Test
    void toAnotherCompanyAPostIsLikeOneThatNeverExisted() throws IOException {
        PostRef real = post("ann", "The quokka merger", upload("ann", "deal.txt"));
        String attachment = attachmentOf(real);
        List<Consumer<PostRef>> attempts = List.of(
                post -> read("gus", post),
                post -> write("gus", tools -> tools.publish(post.id(), "Hi", List.of(), null)),
                post -> write("gus", tools -> tools.edit(post, "Hi", null, 7, null)),
                post -> write("gus", tools -> tools.delete(post, null, null)),
                post -> publish("gus", "Hi", attachment.replace(real.id(), post.id())),
                post -> server.as("gus", PostFileReading.class, files -> files.read(post.id(), attachment, null)),
                post -> comment("gus", post, "Hi"),
                post -> inConsole("gus", posts -> posts.delete(post)),
                post -> inConsole("gus", posts -> posts.draft(post)),
                post -> server.asMember("gus", Feed.class, feed -> feed.open(post.id())),
                post -> server.asMember(
                        "gus", Feed.class, feed -> feed.file(attachment.replace(real.id(), post.id()))));

        for (Consumer<PostRef> attempt : attempts) {
            assertThat(assertRefused(NOT_FOUND, () -> attempt.accept(real)).advice())
                    .isEqualTo(assertRefused(NOT_FOUND, () -> attempt.accept(PostRef.fresh(null)))
                            .advice());
        }
        assertThat(Json.of(server.as("gus", PostReading.class, reading -> reading.search("quokak", 5, null))))
                .isEqualTo("{\"posts\":[],\"complete\":true}");
    }

    @Test
    void onlyTheAuthorEditsAndAnAdminMayAlsoDeleteInTheConsole() throws IOException {
        PostRef post = post("bo", "Hello", upload("bo", "plan.txt"));
        PostRef reply = comment("cy", post, "Welcome", upload("cy", "map.txt"));

        assertRefused(FORBIDDEN, () -> inConsole("al", posts -> posts.edit(post, "Changed", List.of(), 1)));
        assertRefused(FORBIDDEN, () -> inConsole("cy", posts -> posts.delete(post)));
        assertRefused(FORBIDDEN, () -> inConsole("bo", posts -> posts.delete(reply)));
        assertRefused(FORBIDDEN, () -> write("al", tools -> tools.delete(post, null, null)));
        assertRefused(NOT_FOUND, () -> comment("bo", PostRef.of(reply.id()), "Under a comment"));

        inConsole("al", posts -> posts.delete(post));
        assertThat(count("team_post")).isZero();
        assertThat(count("stored_file")).isZero();
    }

    @Test
    void aKeyThatCannotReadPostsKeepsItsOwnFilesAndTakesNoOthers() throws IOException {
        PostRef own = post("bo", "Mine", upload("bo", "own.txt"));
        String others = attachmentOf(post("ann", "Hers", upload("ann", "other.txt")));

        assertRefused(NOT_FOUND, () -> publish("writer", "Copy", others));
        write("writer", tools -> tools.edit(own, "Still mine", List.of(attachmentOf(own)), null, null));

        assertThat(read("ann", own).post().attachments())
                .extracting(PostAttachment::fileName)
                .containsExactly("own.txt");
    }

    @Test
    @Tag("store")
    void ofEditsOfOneRevisionOnlyOneIsSaved() throws InterruptedException {
        PostRef post = post("bo", "Draft");
        List<String> saved = new CopyOnWriteArrayList<>();
        List<Refusal.Code> refused = new CopyOnWriteArrayList<>();
        List<Thread> editors = IntStream.range(0, 6)
                .mapToObj(number -> Thread.ofPlatform().start(() -> {
                    try {
                        inConsole("bo", posts -> posts.edit(post, "Edit " + number, List.of(), 1));
                        saved.add("Edit " + number);
                    } catch (Refusal refusal) {
                        refused.add(refusal.code());
                    }
                }))
                .toList();
        for (Thread editor : editors) {
            editor.join();
        }

        assertThat(refused).hasSize(5).containsOnly(CONFLICT);
        assertThat(found("cy", "")).isEqualTo(saved);
    }

    @Test
    void thePagesOfTheLargestPostJoinToAllOfIt() {
        String text = "\"".repeat(PostLimits.MAX_POST_LENGTH - 2) + "🙂";
        PostRef post = post("ann", text);
        List<String> comments = IntStream.range(0, 4)
                .mapToObj(number -> number + "\\".repeat(PostLimits.MAX_COMMENT_LENGTH - 1))
                .toList();
        comments.forEach(comment -> comment("bo", post, comment));

        var joined = new StringBuilder();
        List<String> read = new ArrayList<>();
        Pages.follow(
                cursor -> server.as("cy", PostReading.class, reading -> reading.get(post.id(), cursor)),
                PostReading.WholePost::nextCursor,
                page -> {
                    assertThat(Json.of(page))
                            .hasSizeLessThan(ResultBudget.MAX_RESULT_CHARACTERS)
                            .startsWith("{\"postId\":");
                    joined.append(page.post().text());
                    page.comments().forEach(comment -> read.add(comment.text()));
                });

        assertThat(joined).hasToString(text);
        assertThat(read).isEqualTo(comments);
        assertThat(found("cy", "")).singleElement().asString().hasSize(2_000);
    }

    @Test
    void aCommentsFileIsReadAsTextInPagesAndOnlyThroughItsOwnPost() throws IOException {
        String text = "word ".repeat(10_000).strip();
        PostRef post = post("ann", "Talk");
        comment("bo", post, "", upload("bo", "long.txt", "text/plain", text.getBytes(UTF_8)));
        String attachment =
                read("cy", post).comments().getFirst().attachments().getFirst().attachmentId();

        var joined = new StringBuilder();
        Pages.follow(
                cursor -> server.as("cy", PostFileReading.class, files -> files.read(post.id(), attachment, cursor)),
                PostFileReading.FileText::nextCursor,
                page -> joined.append(page.text()));

        assertThat(joined).hasToString(text);
        PostRef other = post("gus", "Mine");
        assertRefused(
                NOT_FOUND,
                () -> server.as("gus", PostFileReading.class, files -> files.read(other.id(), attachment, null)));
    }

    @Test
    void whatIsPastALimitIsRefused() throws IOException {
        assertRefused(INVALID_ARGUMENT, () -> post("ann", " \n\u200B"));
        assertRefused(LIMIT_EXCEEDED, () -> post("ann", "x".repeat(PostLimits.MAX_POST_LENGTH + 1)));
        String[] tickets = new String[PostLimits.MAX_FILES + 1];
        for (int number = 0; number < tickets.length; number++) {
            tickets[number] = upload("ann", number + ".txt");
        }
        assertRefused(LIMIT_EXCEEDED, () -> post("ann", "Files", tickets));
        assertRefused(INVALID_ARGUMENT, () -> post("bo", "Her file", tickets[0]));

        PostRef post = post("ann", "Talk");
        for (int length = 0; length < PostLimits.MAX_TOTAL_COMMENT_LENGTH; length += PostLimits.MAX_COMMENT_LENGTH) {
            comment("bo", post, "x".repeat(PostLimits.MAX_COMMENT_LENGTH));
        }
        assertRefused(LIMIT_EXCEEDED, () -> comment("bo", post, "One more"));
        assertRefused(
                LIMIT_EXCEEDED, () -> write("bo", tools -> tools.publish(post.id(), "One more", List.of(), null)));
    }

    @Test
    void onlyItsBytesMakeAFileAPicture() throws IOException {
        PostRef post = post(
                "ann",
                "",
                upload("ann", "real", "application/octet-stream", HexFormat.of().parseHex("89504e470d0a1a0a00")),
                upload("ann", "page.png", "image/png", "<html>".getBytes(UTF_8)),
                upload("ann", "drawing.svg", "image/svg+xml", "<svg/>".getBytes(UTF_8)),
                upload("ann", "empty.gif", "image/gif", new byte[0]));

        assertThat(read("bo", post).post().attachments())
                .filteredOn(file -> Pictures.isPicture(file.mediaType()))
                .extracting(PostAttachment::fileName)
                .containsExactly("real");
    }

    @Test
    void eachChangeIsAnEvent() {
        PostRef post = post("ann", "Hello");
        PostRef reply = comment("bo", post, "Hi");
        inConsole("bo", posts -> posts.edit(reply, "Hi there", List.of(), 1));
        inConsole("ann", posts -> posts.delete(post));

        assertThat(server.bean(Events.class).seen)
                .extracting(event -> event.type().name(), DomainEvent::data)
                .containsExactly(
                        tuple("post.published", Map.of("postId", post.id(), "revision", 1)),
                        tuple("post.commented", Map.of("postId", post.id(), "commentId", reply.id(), "revision", 1)),
                        tuple("post.edited", Map.of("postId", post.id(), "commentId", reply.id(), "revision", 2)),
                        tuple("post.deleted", Map.of("postId", post.id(), "revision", 1)));
    }

    @Test
    void theAuditKeepsTheIdsOfWhatIsChangedInTheConsoleOrReadByATool() {
        PostRef post = post("ann", "Hello");
        PostRef reply = comment("bo", post, "Hi");
        assertThat(server.bean(AuditedIdFinder.class).idsIn(Json.MAPPER.valueToTree(read("cy", post))))
                .containsExactly(post.id(), reply.id());
        inConsole("bo", posts -> posts.edit(reply, "Hi there", List.of(), 1));
        inConsole("al", posts -> posts.delete(post));

        var aboutPost = new AuditQueries.Filter(null, null, null, post.id(), null, null);
        assertThat(server.as("operator", AuditQueries.class, audit -> audit.read(aboutPost, 10, null))
                        .entries())
                .extracting(AuditEvent::credential, AuditEvent::operation)
                .containsExactlyInAnyOrder(
                        tuple("ann", "publish_post"),
                        tuple("bo", "comment_on_post"),
                        tuple("bo", "edit_post"),
                        tuple("al", "delete_post"));
    }

    @Test
    @Tag("store")
    void anErasedMemberLeavesNoPostCommentFileOrWordInAnothersAction() throws IOException {
        PostRef hers = post("cy", "The quokka plan", upload("cy", "quokka.txt"));
        comment("ann", hers, "I like the quokka", upload("ann", "reply.txt"));
        ActionReport waiting = write("bo", tools -> tools.publish(hers.id(), "Which quokka?", List.of(), null));
        PostRef kept = post("ann", "The walrus plan", upload("ann", "walrus.txt"));
        comment("cy", kept, "A wombat is better", upload("cy", "wombat.txt"));
        assertThat(found("ann", "wombat")).hasSize(1);
        server.withoutMember("cy").reconfigure();

        assertThat(server.as("operator", MemberErasure.class, erasure -> erasure.preview("cy"))
                        .details())
                .containsEntry("postAndCommentCount", 2L);
        server.as("operator", MemberErasure.class, erasure -> erasure.erase("cy"));

        assertThat(found("ann", "quokka OR wombat")).isEmpty();
        assertThat(found("ann", "walrus")).containsExactly("The walrus plan");
        assertThat(now("bo", waiting).state()).isEqualTo(ActionState.STALE);
        assertThat(List.of(count("team_post"), count("stored_file"), count("action_input")))
                .containsExactly(1L, 1L, 0L);
    }

    @Test
    void theDirectoryHasOnlyTheCallersCompanyAndIsSearchedAndPaged() {
        assertThat(server.as("al", CompanyDirectory.class, CompanyDirectory::company))
                .extracting(
                        CompanyDirectory.Company::companyId,
                        CompanyDirectory.Company::name,
                        CompanyDirectory.Company::member,
                        CompanyDirectory.Company::role)
                .containsExactly("default", "Acme", "al", "admin");
        assertThat(members("")).containsExactly("al", "ann", "bo", "cy");
        assertThat(members("AN")).containsExactly("ann");
        assertThat(members("\"an\"")).isEmpty();
        assertThat(members("role:admin OR owner")).containsExactly("al", "ann");
        assertThat(members("gus")).isEmpty();
        assertRefused(INVALID_ARGUMENT, () -> members("role:boss"));
        String cursor = server.as("bo", CompanyDirectory.class, directory -> directory.members("", 1, null))
                .nextCursor();
        assertRefused(
                INVALID_CURSOR,
                () -> server.as("gus", CompanyDirectory.class, directory -> directory.members("", 1, cursor)));
    }

    @Test
    void samplePostsAreTheirAuthorsOwnAtTheirTimes() {
        Instant then = Instant.parse("2024-05-06T07:08:09Z");
        var reply = new SamplePosts.Entry("bo", "Thanks", then, List.of(), List.of());
        var file = new SamplePosts.SampleFile("plan.txt", "text/plain", "Friday");

        server.bean(SamplePosts.class)
                .publishAll(new SamplePosts.Samples(
                        List.of(new SamplePosts.Entry("ann", "The plan", then, List.of(reply), List.of(file)))));

        assertThat(server.as("cy", PostReading.class, reading -> reading.search("has:attachment", 5, null))
                        .posts())
                .extracting(
                        PostReading.PostView::author,
                        PostReading.PostView::createdAt,
                        PostReading.PostView::byAgent,
                        PostReading.PostView::commentCount)
                .containsExactly(tuple("ann", then, false, 1));
    }

    private List<String> members(String query) {
        List<String> names = new ArrayList<>();
        Pages.follow(
                cursor -> server.as("bo", CompanyDirectory.class, directory -> directory.members(query, 3, cursor)),
                CompanyDirectory.Colleagues::nextCursor,
                page -> page.members().forEach(member -> names.add(member.name())));
        return names;
    }
}
