package org.mailfathom.team;

import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.time.Clock;
import java.util.List;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.blobs.StoredFile;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.EventType;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.events.DomainEvent;
import org.mailfathom.platform.events.EventAudience;
import org.mailfathom.platform.events.EventPublisher;
import org.mailfathom.platform.search.SimpleDocumentSearch;
import org.mailfathom.platform.sharing.Viewer;

/**
 * Changes posts and comments in the caller's transaction, for the tools and the console alike. It keeps their files and
 * the index in step, and publishes each change as an event. Every change begins with one of the checks, which lock the post.
 */
@Component
public class PostWriter {
    @PersistenceContext
    EntityManager entities;

    @Inject
    Database database;

    @Inject
    PostRepository posts;

    @Inject
    FileStore files;

    @Inject
    PostDocuments documents;

    @Inject
    SimpleDocumentSearch search;

    @Inject
    EventPublisher events;

    @Inject
    Clock clock;

    /** Refuses content that the post or comment cannot be given now. */
    void checkContent(Viewer author, PostRef target, PostContent content) {
        if (target.namesComment()) {
            posts.lock(target.postId());
            List<Post> others = posts.visibleThread(author, target.postId()).comments().stream()
                    .filter(comment -> !comment.ref().equals(target))
                    .toList();
            PostLimits.checkComments(
                    others.size() + 1L,
                    others.stream()
                                    .mapToLong(comment -> comment.text().length())
                                    .sum()
                            + content.text().length());
        }
        for (AttachedFile file : content.files()) {
            if (!files.has(file.content())) {
                throw Refusal.of(
                        Refusal.Code.CONFLICT,
                        "One of the files is no longer stored. Leave it out, or attach it again.");
            }
        }
    }

    /** Locks a post or comment that the viewer wrote, and refuses any other. */
    Post lockOwn(Viewer author, PostRef target) {
        posts.lock(target.postId());
        Post post = posts.visible(author, target);
        post.requireAuthor(author);
        return post;
    }

    Post publish(Post post) {
        entities.persist(post);
        holdFiles(post);
        announce(post, TeamEvents.appearanceOf(post.ref()));
        return post;
    }

    /** The files that it removes are deleted at once, unless the edit is {@code undoable}. */
    void edit(Post post, PostContent content, boolean byAgent, boolean undoable) {
        List<StoredFile> before = post.content().storedFiles();
        post.edit(content, byAgent, clock.instant());
        holdFiles(post);
        database.run(transaction -> {
            String holder = PostErasure.undoHolderOf(post.ref().id());
            FileStore.hold(transaction, holder, before);
            if (undoable) {
                FileStore.holdUntil(transaction, holder, clock.instant().plus(PostErasure.UNDO_RETENTION));
            } else {
                FileStore.discard(transaction, holder);
            }
        });
        announce(post, TeamEvents.EDITED);
    }

    void hide(Post post) {
        post.hide(clock.instant());
        announce(post, TeamEvents.DELETED);
    }

    void restore(Post post) {
        post.restore();
        announce(post, TeamEvents.appearanceOf(post.ref()));
    }

    /** Deletes it for good, with its files and comments. */
    void delete(Post post) {
        announce(post, TeamEvents.DELETED);
        database.run(transaction ->
                PostErasure.deleteRows(transaction, List.of(post.ref().id())));
    }

    private void holdFiles(Post post) {
        database.run(transaction ->
                FileStore.hold(transaction, post.ref().id(), post.content().storedFiles()));
    }

    private void announce(Post post, EventType type) {
        Post root = post.ref().namesComment() ? posts.find(post.ref().postId()).orElseThrow() : post;
        search.changed(documents, root.serial());
        events.publish(new DomainEvent(
                type,
                EventAudience.of(root.audience()),
                clock.instant(),
                post.ref().fields(post.revision())));
    }
}
