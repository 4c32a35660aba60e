package org.mailfathom.team;

import com.google.common.collect.Lists;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.mailfathom.platform.actions.Action;
import org.mailfathom.platform.actions.AudienceReview;
import org.mailfathom.platform.actions.ReviewContent;
import org.mailfathom.platform.actions.ReviewHeadline;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.markdown.Markdown;
import org.mailfathom.platform.sharing.Viewer;

/** Says on the review page what a {@link PostChange} will do, and who will see it. */
@Component
public class PostReview {
    private static final int DETAIL_LENGTH = 120;

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    PostRepository posts;

    /** The title is kept after an erasure, so the text stands only in the detail. */
    static ReviewHeadline headline(PostChange change) {
        String noun = change.target().noun();
        String detail = change.content() instanceof PostContent content ? summaryOf(content) : "";
        return switch (change.step()) {
            case PUBLISH -> new ReviewHeadline("Publish a " + noun, detail, "Publish");
            case EDIT -> new ReviewHeadline("Edit a " + noun, detail, "Save");
            case DELETE, WITHDRAW -> new ReviewHeadline("Delete a " + noun, detail, "Delete");
            case RESTORE -> new ReviewHeadline("Restore a " + noun, detail, "Restore");
        };
    }

    ReviewContent describe(Action action, PostChange change) {
        Viewer author = Viewer.of(settings.live(), action.member());
        return database.call(transaction -> describe(action, change, author));
    }

    private ReviewContent describe(Action action, PostChange change, Viewer author) {
        PostRef target = change.target();
        Optional<Post> stored =
                posts.find(target.id()).filter(post -> post.audience().includes(author));
        List<ReviewContent.Fact> facts = new ArrayList<>();
        List<ReviewContent.Passage> passages = new ArrayList<>();
        Optional<PostContent> shown = Optional.ofNullable(change.content()).or(() -> stored.map(Post::content));
        Optional<PostContent> replaced = stored.filter(
                        post -> change.step() == PostChange.Step.EDIT && post.revision() == change.revision())
                .map(Post::content);

        if (change.step() == PostChange.Step.DELETE && !target.namesComment()) {
            facts.add(ReviewContent.Fact.of("Comments", "Its comments are deleted with it"));
        } else if (change.step() != PostChange.Step.DELETE
                && change.step() != PostChange.Step.WITHDRAW
                && !action.state().hasEnded()) {
            facts.add(AudienceReview.whoSees(Post.audienceOf(author), settings.live()));
        }
        shown.ifPresent(content -> {
            replaced.ifPresent(before -> {
                facts.add(ReviewContent.Fact.of("Files added", namesOnlyIn(content, before)));
                facts.add(ReviewContent.Fact.of("Files removed", namesOnlyIn(before, content)));
            });
            passages.add(replaced.filter(before -> !before.text().equals(content.text()))
                    .map(before -> ReviewContent.Passage.diff("Changes to the text", before.text(), content.text()))
                    .orElseGet(() -> ReviewContent.Passage.markdown("The " + target.noun(), content.text())));
        });
        if (target.namesComment()) {
            posts.find(target.postId())
                    .filter(post -> !post.isHidden() && post.audience().includes(author))
                    .ifPresent(post -> {
                        facts.addFirst(ReviewContent.Fact.of(
                                "Under the post", post.audience().owner() + ": " + summaryOf(post.content())));
                        passages.add(new ReviewContent.Passage(
                                "The whole post", List.of(), post.text(), ReviewContent.Format.CONTEXT));
                    });
        }
        return new ReviewContent(
                List.of(), facts, passages, shown.map(PostContent::files).orElse(List.of()));
    }

    static String summaryOf(PostContent content) {
        return content.text().isBlank()
                ? Texts.abbreviated(String.join(", ", content.fileNames()), DETAIL_LENGTH)
                : Markdown.excerpt(content.text(), DETAIL_LENGTH);
    }

    private static List<String> namesOnlyIn(PostContent content, PostContent other) {
        List<String> others = Lists.transform(other.files(), PostAttachment::digestOf);
        return content.files().stream()
                .filter(file -> !others.contains(PostAttachment.digestOf(file)))
                .map(AttachedFile::fileName)
                .toList();
    }
}
