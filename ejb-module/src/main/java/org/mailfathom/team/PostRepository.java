package org.mailfathom.team;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.sharing.Viewer;

/** Finds posts and comments, in the caller's transaction. What a viewer may not see is not found, in the same words as what never existed. */
@Component
public class PostRepository {
    @PersistenceContext
    EntityManager entities;

    @Inject
    Database database;

    /** Also finds a hidden one, and checks no audience. */
    Optional<Post> find(String id) {
        if (!id.matches(PostRef.ID_PATTERN)) {
            return Optional.empty();
        }
        return entities
                .createQuery("select p from Post p where p.id = :id", Post.class)
                .setParameter("id", id)
                .getResultList()
                .stream()
                .findAny();
    }

    Post visible(Viewer viewer, PostRef ref) {
        Post post = findShown(viewer, PostRef.of(ref.postId()))
                .orElseThrow(() -> Refusal.notFound("No such post. It may have been deleted."));
        return ref.namesComment()
                ? findShown(viewer, ref)
                        .orElseThrow(() -> Refusal.notFound("That post has no such comment. It may have been deleted."))
                : post;
    }

    PostThread visibleThread(Viewer viewer, String postId) {
        return withComments(List.of(visible(viewer, PostRef.of(postId)))).getFirst();
    }

    Optional<AttachedFile> visibleFile(Viewer viewer, String attachmentId) {
        return PostAttachment.holderOf(attachmentId)
                .flatMap(this::find)
                .filter(holder -> !holder.isHidden()
                        && findShown(viewer, PostRef.of(holder.ref().postId())).isPresent())
                .flatMap(holder -> holder.file(attachmentId));
    }

    /** The posts with these serials that are not hidden. */
    List<PostThread> threads(Collection<Long> serials) {
        return withComments(entities.createQuery(
                        "select p from Post p where p.serial in :serials and p.deletedAt is null", Post.class)
                .setParameter("serials", List.copyOf(serials))
                .getResultList());
    }

    /** Makes other changes to the post and its comments wait for the caller's commit. Call it before any of them is loaded. */
    void lock(String postId) {
        if (postId.matches(PostRef.ID_PATTERN)) {
            database.run(
                    transaction -> transaction.numbers("select serial from team_post where id = ? for update", postId));
        }
    }

    Optional<Post> findShown(Viewer viewer, PostRef ref) {
        return find(ref.id())
                .filter(post -> post.ref().equals(ref)
                        && !post.isHidden()
                        && post.audience().includes(viewer));
    }

    private List<PostThread> withComments(List<Post> posts) {
        if (posts.isEmpty()) {
            return List.of();
        }
        ListMultimap<String, Post> comments = Multimaps.index(
                entities.createQuery(
                                "select c from Post c where c.parentId in :ids and c.deletedAt is null order by c.serial",
                                Post.class)
                        .setParameter(
                                "ids",
                                posts.stream().map(post -> post.ref().id()).toList())
                        .getResultList(),
                comment -> comment.ref().postId());
        return posts.stream()
                .map(post -> new PostThread(post, comments.get(post.ref().id())))
                .toList();
    }
}
