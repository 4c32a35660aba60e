package org.mailfathom.team;

import static java.util.Objects.requireNonNullElse;

import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.actions.ActionEngine;
import org.mailfathom.platform.actions.ActionReport;
import org.mailfathom.platform.actions.IdempotencyKey;
import org.mailfathom.platform.attachments.AttachmentCandidate;
import org.mailfathom.platform.attachments.Attachments;
import org.mailfathom.platform.attachments.Pictures;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.sharing.Viewer;

/** Lets an agent publish posts and comments, and edit and delete its member's own. It has no transaction, since files may be copied first. */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class PostPublishing {
    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    ActionEngine actions;

    @Inject
    PostActionKind kind;

    @Inject
    PostRepository posts;

    @Inject
    PostWriter writer;

    @Inject
    Attachments attachments;

    @Inject
    FileStore files;

    /** Publishes a post, or a comment if {@code parentId} names a post. */
    @Requires(TeamPermissions.POSTS_WRITE)
    public ActionReport publish(
            @Nullable String parentId, String text, List<String> attachmentIds, @Nullable String requestId) {
        return actions.applyOrHold(keyOf(requestId, "publish", parentId, text, attachmentIds), () -> {
            Viewer author = Viewer.ofCaller(settings.live());
            PostRef target = PostRef.fresh(parentId);
            PostContent content = PostContent.checked(target, text, filesNamed(attachmentIds, id -> Optional.empty()));
            database.run(transaction -> writer.checkContent(author, target, content));
            return kind.propose(PostChange.publishing(author, target, content), TeamPermissions.POSTS_WRITE);
        });
    }

    /** What is null stays as it is. */
    @Requires(TeamPermissions.POSTS_WRITE)
    public ActionReport edit(
            PostRef target,
            @Nullable String text,
            @Nullable List<String> attachmentIds,
            @Nullable Integer expectedRevision,
            @Nullable String requestId) {
        if (text == null && attachmentIds == null) {
            throw Refusal.invalidArgument("There is nothing to change. Give text, attachments or both.");
        }
        return actions.applyOrHold(keyOf(requestId, "edit", target, text, attachmentIds, expectedRevision), () -> {
            Viewer author = Viewer.ofCaller(settings.live());
            Post post = findOwn(author, target, expectedRevision);
            PostContent before = post.content();
            PostContent content = PostContent.checked(
                    target,
                    requireNonNullElse(text, before.text()),
                    attachmentIds == null ? before.files() : filesNamed(attachmentIds, post::file));
            database.run(transaction -> writer.checkContent(author, target, content));
            return kind.propose(PostChange.editing(post, content, true), TeamPermissions.POSTS_WRITE);
        });
    }

    @Requires(TeamPermissions.POSTS_WRITE)
    public ActionReport delete(PostRef target, @Nullable Integer expectedRevision, @Nullable String requestId) {
        return actions.applyOrHold(keyOf(requestId, "delete", target, expectedRevision), () -> {
            Post post = findOwn(Viewer.ofCaller(settings.live()), target, expectedRevision);
            return kind.propose(PostChange.of(PostChange.Step.DELETE, post), TeamPermissions.POSTS_WRITE);
        });
    }

    private Post findOwn(Viewer author, PostRef target, @Nullable Integer expectedRevision) {
        Post post = database.call(transaction -> posts.visible(author, target));
        post.requireAuthor(author);
        if (expectedRevision != null) {
            post.requireRevision(expectedRevision);
        }
        return post;
    }

    /** {@code kept} finds the files that the post has already, which the caller needs no permission to keep. */
    private List<AttachedFile> filesNamed(List<String> attachmentIds, Function<String, Optional<AttachedFile>> kept) {
        List<String> ids = attachmentIds.stream().distinct().toList();
        PostLimits.checkFileCount(ids.size());
        List<AttachmentCandidate> added = attachments.named(
                ids.stream().filter(id -> kept.apply(id).isEmpty()).toList());
        PostLimits.checkFileBytes(
                added.stream().mapToLong(AttachmentCandidate::sizeBytes).sum());
        Iterator<AttachmentCandidate> next = added.iterator();
        return ids.stream()
                .map(id -> kept.apply(id).orElseGet(() -> fetch(next.next())))
                .toList();
    }

    /** The shared copy of a mail's file goes when that mail is erased, so a post takes a copy of its own. */
    private AttachedFile fetch(AttachmentCandidate candidate) {
        AttachedFile file = Pictures.typed(candidate.file(), files);
        try {
            return candidate.fromStoredMail()
                    ? new AttachedFile(
                            file.fileName(), file.mediaType(), files.store(files.bytesOf(file.content())::copyTo))
                    : file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static @Nullable IdempotencyKey keyOf(@Nullable String requestId, @Nullable Object... input) {
        return IdempotencyKey.ifGiven(TeamApp.NAME, requestId, Arrays.asList(input));
    }
}
