package org.mailfathom.team;

import com.google.common.collect.Lists;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.access.SignedIn;
import org.mailfathom.platform.attachments.Attachments;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.config.LiveSettings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.DownloadableFile;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.search.SimpleDocumentSearch;
import org.mailfathom.platform.search.SimpleSearchRequest;
import org.mailfathom.platform.sharing.Audience;
import org.mailfathom.platform.sharing.Viewer;

/** Shows a signed-in member their company's posts. It has no transaction, since the index may be on another machine. */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Feed {
    private static final int PAGE_SIZE = 20;
    private static final int LISTED_COMMENTS = 3;

    /** A post or a comment, with what the member may do to it. */
    public record Entry(
            PostRef ref,
            String author,
            String text,
            List<PostAttachment> attachments,
            boolean byAgent,
            boolean editedByAgent,
            Instant createdAt,
            @Nullable Instant editedAt,
            boolean mayEdit,
            boolean mayDelete) {}

    /** In a list, {@code comments} are only the latest. */
    public record Discussion(Entry post, List<Entry> comments, int commentCount, List<String> snippets) {}

    public record Page(
            String company,
            List<Discussion> posts,
            @Nullable String nextCursor,
            boolean complete,
            List<String> warnings) {}

    private record Hit(long serial, List<String> snippets) {}

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    PostRepository posts;

    @Inject
    PostDocuments documents;

    @Inject
    SimpleDocumentSearch search;

    @Inject
    FileStore files;

    /** With no words in the query, the newest come first. */
    @SignedIn
    public Page list(String queryText, @Nullable String cursor) {
        LiveSettings live = settings.live();
        Viewer viewer = Viewer.ofCaller(live);
        // The search ends a page at the size of a tool's result, so it is asked only for the serials.
        SimpleDocumentSearch.Page<Hit> page = search.search(
                documents,
                viewer,
                new SimpleSearchRequest(queryText, PAGE_SIZE, cursor),
                (thread, snippets) -> new Hit(thread.post().serial(), snippets));
        Map<Long, PostThread> threads = page.items().isEmpty()
                ? Map.of()
                : database.call(transaction -> documents.find(Lists.transform(page.items(), Hit::serial)));
        List<Discussion> found = page.items().stream()
                .flatMap(hit -> Stream.ofNullable(threads.get(hit.serial()))
                        .map(thread -> discussion(thread, viewer, LISTED_COMMENTS, hit.snippets())))
                .toList();
        return new Page(
                live.company(viewer.company()).orElseThrow().name(),
                found,
                page.nextCursor(),
                page.complete(),
                page.warnings());
    }

    @SignedIn
    public Discussion open(String postId) {
        Viewer viewer = Viewer.ofCaller(settings.live());
        return discussion(
                database.call(transaction -> posts.visibleThread(viewer, postId)),
                viewer,
                PostLimits.MAX_COMMENTS,
                List.of());
    }

    @SignedIn
    public DownloadableFile file(String attachmentId) {
        Viewer viewer = Viewer.ofCaller(settings.live());
        AttachedFile file = database.call(transaction -> posts.visibleFile(viewer, attachmentId))
                .orElseThrow(Attachments::notFound);
        return new DownloadableFile(
                file.fileName(), file.mediaType(), file.content().sizeBytes(), files.bytesOf(file.content())::copyTo);
    }

    private static Discussion discussion(PostThread thread, Viewer viewer, int latest, List<String> snippets) {
        int count = thread.comments().size();
        return new Discussion(
                entry(thread.post(), viewer),
                thread.comments().stream()
                        .skip(Math.max(0, count - latest))
                        .map(comment -> entry(comment, viewer))
                        .toList(),
                count,
                snippets);
    }

    private static Entry entry(Post post, Viewer viewer) {
        Audience audience = post.audience();
        return new Entry(
                post.ref(),
                audience.owner(),
                post.text(),
                post.attachments(),
                post.byAgent(),
                post.editedByAgent(),
                post.createdAt(),
                post.editedAt(),
                audience.isOwnedBy(viewer),
                audience.isManagedBy(viewer));
    }
}
