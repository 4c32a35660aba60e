package org.mailfathom.team;

import static java.util.Objects.requireNonNullElse;

import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.attachments.AttachedFileTexts;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.TextPage;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.ServerKey;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.sharing.Viewer;

/** Lets an agent read a file of a post as text, a page at a time. It has no transaction, since it may wait for the parser's process. */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class PostFileReading {
    /** {@code limitation} says why the text is not all that the file holds. */
    public record FileText(
            String postId,
            String attachmentId,
            String fileName,
            String text,
            int totalCharacters,
            @Nullable String limitation,
            @Nullable String nextCursor,
            String notice) {}

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    ServerKey serverKey;

    @Inject
    PostRepository posts;

    @Inject
    AttachedFileTexts texts;

    /** The file is the post's own, or one of its comments'. */
    @Requires(TeamPermissions.POSTS_READ)
    public FileText read(String postId, String attachmentId, @Nullable String cursor) {
        Viewer viewer = Viewer.ofCaller(settings.live());
        AttachedFile file = database.call(transaction -> posts.visibleThread(viewer, postId))
                .all()
                .flatMap(holder -> holder.file(attachmentId).stream())
                .findAny()
                .orElseThrow(() -> Refusal.notFound(
                        "That post has no such attachment. Leave attachmentId out to see those that it has."));
        ExtractedText whole = texts.of(file);
        String limitation = whole.legibility().explanation();
        if (whole.text().isEmpty()) {
            throw Refusal.of(Refusal.Code.NO_TEXT, requireNonNullElse(limitation, "The file has no text."));
        }
        TextPage page = TextPage.of(whole.text(), serverKey.cipher(), "get_post " + attachmentId, cursor);
        return new FileText(
                postId,
                attachmentId,
                file.fileName(),
                page.text(),
                whole.text().length(),
                limitation,
                page.nextCursor(),
                PostReading.UNTRUSTED);
    }
}
