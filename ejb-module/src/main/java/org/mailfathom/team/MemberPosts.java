package org.mailfathom.team;

import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.ConsoleAuditRecorder;
import org.mailfathom.platform.access.SignedIn;
import org.mailfathom.platform.attachments.Attachments;
import org.mailfathom.platform.attachments.Pictures;
import org.mailfathom.platform.audit.AuditEvent;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.ServerKey;
import org.mailfathom.platform.sharing.Viewer;

/** Lets a signed-in member publish, edit and delete. Nothing here waits for review. */
@Stateless
public class MemberPosts {
    /**
     * A stored file in a form. Its ticket stands for it, so that a form which comes back need not upload it again. One file
     * has many tickets, and one digest.
     */
    public record DraftFile(String ticket, String digest, String fileName, long sizeBytes) {}

    /** A post or comment as the form for editing it begins. */
    public record Draft(String text, List<DraftFile> files, int revision) {}

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    ServerKey serverKey;

    @Inject
    PostRepository posts;

    @Inject
    PostWriter writer;

    @Inject
    Attachments attachments;

    @Inject
    FileStore files;

    @Inject
    ConsoleAuditRecorder audit;

    @Inject
    Clock clock;

    /** Stores a file that a form has brought. It is deleted after an hour, unless a post has taken it. Each piece commits by itself. */
    @SignedIn
    @TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
    public DraftFile upload(String fileName, String mediaType, InputStream bytes) throws IOException {
        return draftOf(Pictures.typed(attachments.store(fileName, mediaType, bytes), files));
    }

    /** Deletes uploads at once, unless a post has taken them. */
    @SignedIn
    public void release(List<String> tickets) {
        filesOf(tickets).forEach(file -> files.deleteUnlessHeld(file.content().id()));
    }

    /** The files that these tickets stand for. One that is no longer stored is left out. */
    @SignedIn
    public List<DraftFile> drafted(List<String> tickets) {
        return tickets.stream()
                .flatMap(ticket -> open(ticket).stream())
                .filter(file -> files.has(file.content()))
                .map(this::draftOf)
                .toList();
    }

    /** Publishes a post, or a comment if {@code parentId} names a post. */
    @SignedIn
    public PostRef publish(@Nullable String parentId, String text, List<String> tickets) {
        Viewer author = Viewer.ofCaller(settings.live());
        PostRef target = PostRef.fresh(parentId);
        PostContent content = PostContent.checked(target, text, filesOf(tickets));
        writer.checkContent(author, target, content);
        writer.publish(new Post(target, author, content, false, clock.instant()));
        record(target.namesComment() ? "comment_on_post" : "publish_post", target);
        return target;
    }

    @SignedIn
    public Draft draft(PostRef target) {
        Viewer author = Viewer.ofCaller(settings.live());
        Post post = posts.visible(author, target);
        post.requireAuthor(author);
        return new Draft(
                post.text(), post.content().files().stream().map(this::draftOf).toList(), post.revision());
    }

    /** An edit that changes nothing succeeds at any revision, as the second click of a double click does. */
    @SignedIn
    public void edit(PostRef target, String text, List<String> tickets, int revision) {
        Viewer author = Viewer.ofCaller(settings.live());
        Post post = writer.lockOwn(author, target);
        PostContent content = PostContent.checked(target, text, filesOf(tickets));
        if (!post.content().looksLike(content)) {
            post.requireRevision(revision);
            writer.checkContent(author, target, content);
            writer.edit(post, content, /* byAgent= */ false, /* undoable= */ false);
            record("edit_post", target);
        }
    }

    /** Gives the start of what {@link #delete} would delete, or refuses as it would. */
    @SignedIn
    public String describeDeletion(PostRef target) {
        Post post = deletable(target);
        return post.audience().owner() + " wrote “" + PostReview.summaryOf(post.content()) + "”.";
    }

    /** Deletes it for good. Its author may, and so may an admin. */
    @SignedIn
    public void delete(PostRef target) {
        Post post = deletable(target);
        // A worker locks its action before the post, so this takes them in the same order.
        database.run(transaction -> PostErasure.forgetActions(transaction, clock.instant(), Set.of(target.id())));
        posts.lock(target.postId());
        writer.delete(deletable(post.ref()));
        record("delete_post", target);
    }

    private Post deletable(PostRef target) {
        Viewer viewer = Viewer.ofCaller(settings.live());
        Post post = posts.visible(viewer, target);
        if (!post.audience().isManagedBy(viewer)) {
            throw Refusal.of(
                    Refusal.Code.FORBIDDEN, "Only its author or an admin can delete that " + target.noun() + ".");
        }
        return post;
    }

    private DraftFile draftOf(AttachedFile file) {
        return new DraftFile(
                serverKey.cipher().seal(ticketPurpose(), file),
                PostAttachment.digestOf(file),
                file.fileName(),
                file.content().sizeBytes());
    }

    private List<AttachedFile> filesOf(List<String> tickets) {
        return tickets.stream()
                .map(ticket -> open(ticket)
                        .orElseThrow(() ->
                                Refusal.invalidArgument("One of the files is not from this form. Attach it again.")))
                .toList();
    }

    private Optional<AttachedFile> open(String ticket) {
        return serverKey.cipher().open(ticketPurpose(), ticket, AttachedFile.class);
    }

    private static String ticketPurpose() {
        return "team draft file " + Caller.member().name();
    }

    private void record(String operation, PostRef target) {
        audit.add(
                Caller.member().name(),
                operation,
                AuditEvent.OK,
                Stream.of(target.postId(), target.id()).distinct().toList());
    }
}
