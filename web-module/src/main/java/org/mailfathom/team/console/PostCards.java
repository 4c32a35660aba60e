package org.mailfathom.team.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.attachments.Pictures;
import org.mailfathom.platform.console.ConsoleFormats;
import org.mailfathom.platform.console.ReviewPage;
import org.mailfathom.platform.core.DateInputParser;
import org.mailfathom.platform.markdown.Markdown;
import org.mailfathom.platform.search.SnippetPart;
import org.mailfathom.team.Feed;
import org.mailfathom.team.PostAttachment;
import org.mailfathom.team.PostRef;

/** Turns posts and comments into what the templates show. */
record PostCards(Instant now, ZoneId zone) {
    /** A larger picture is only offered for download, so that the feed stays quick on a phone. */
    private static final int MAX_PICTURE_BYTES = 10 << 20;

    private static final int MAX_UNFOLDED_LENGTH = 1_200;
    private static final int MAX_UNFOLDED_LINES = 20;
    private static final int AVATAR_COLORS = 6;

    record Person(String name, String initial, int color, String postsPath) {
        static Person named(String name) {
            return new Person(
                    name,
                    ConsoleFormats.capitalized(name.substring(0, 1)),
                    Math.floorMod(Hashing.crc32().hashString(name, UTF_8).asInt(), AVATAR_COLORS),
                    TeamPageServlet.pathOf("/team", "author:" + name, ""));
        }
    }

    record Time(String instant, String exact, String shown) {}

    record FileLink(String path, String fileName, String size) {}

    /** {@code folded} is set for a long text in a list. {@code ids} ends the paths for editing and deleting it. */
    record Card(
            String id,
            String noun,
            String path,
            String ids,
            Person author,
            Time created,
            @Nullable Time edited,
            @Nullable String agentMark,
            String html,
            boolean folded,
            List<FileLink> pictures,
            List<FileLink> files,
            boolean mayEdit,
            boolean mayDelete) {
        public boolean hasFiles() {
            return !files.isEmpty();
        }

        public boolean hasPictures() {
            return !pictures.isEmpty();
        }
    }

    record Snippet(List<SnippetPart> parts) {}

    /** {@code earlier} names the comments that are left out, if there are any. */
    record DiscussionCard(
            String postId,
            String postPath,
            Card post,
            List<Card> comments,
            @Nullable String earlier,
            List<Snippet> snippets) {}

    DiscussionCard of(Feed.Discussion discussion, boolean inList) {
        Card post = of(discussion.post(), inList);
        List<Card> comments = discussion.comments().stream()
                .map(comment -> of(comment, inList))
                .toList();
        int leftOut = discussion.commentCount() - comments.size();
        boolean showsAll = leftOut == 0 && !post.folded() && comments.stream().noneMatch(Card::folded);
        return new DiscussionCard(
                post.id(),
                post.path(),
                post,
                comments,
                leftOut == 0 ? null : ConsoleFormats.count(leftOut, "earlier comment"),
                discussion.snippets().stream()
                        .filter(snippet -> !showsAll && snippet.contains("**"))
                        .map(snippet -> new Snippet(SnippetPart.of(snippet)))
                        .toList());
    }

    private Card of(Feed.Entry entry, boolean inList) {
        PostRef ref = entry.ref();
        Map<Boolean, List<FileLink>> byShown = entry.attachments().stream()
                .collect(Collectors.partitioningBy(
                        file -> Pictures.isPicture(file.mediaType()) && file.sizeBytes() <= MAX_PICTURE_BYTES,
                        Collectors.mapping(PostCards::linkTo, Collectors.toList())));
        return new Card(
                ref.id(),
                ref.noun(),
                ref.path(),
                ref.namesComment() ? ref.postId() + "/" + ref.id() : ref.id(),
                Person.named(entry.author()),
                timeOf(entry.createdAt()),
                entry.editedAt() instanceof Instant edited ? timeOf(edited) : null,
                entry.byAgent() ? "Written by an agent" : entry.editedByAgent() ? "Edited by an agent" : null,
                Markdown.toHtml(entry.text(), Markdown.Options.DEFAULT.withIdPrefix(ref.id() + "-")),
                inList
                        && (entry.text().length() > MAX_UNFOLDED_LENGTH
                                || entry.text().lines().count() > MAX_UNFOLDED_LINES),
                requireNonNull(byShown.get(true)),
                requireNonNull(byShown.get(false)),
                entry.mayEdit(),
                entry.mayDelete());
    }

    private Time timeOf(Instant time) {
        return new Time(
                time.truncatedTo(ChronoUnit.SECONDS).toString(),
                DateInputParser.inWords(time, zone),
                ConsoleFormats.agoOrDay(time, now, zone));
    }

    private static FileLink linkTo(PostAttachment file) {
        return new FileLink("/team/files/" + file.attachmentId(), file.fileName(), ReviewPage.sizeOf(file.sizeBytes()));
    }
}
