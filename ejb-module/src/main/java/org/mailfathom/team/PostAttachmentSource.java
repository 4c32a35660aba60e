package org.mailfathom.team;

import jakarta.inject.Inject;
import java.util.Optional;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.attachments.AttachmentCandidate;
import org.mailfathom.platform.attachments.AttachmentSource;
import org.mailfathom.platform.attachments.Attachments;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.sharing.Viewer;

/** Lets any tool take a file of a post or comment by its {@code attachmentId}, if the caller may read posts. */
@Component
public class PostAttachmentSource implements AttachmentSource {
    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    PostRepository posts;

    @Override
    public Optional<AttachmentCandidate> find(String attachmentId) {
        if (PostAttachment.holderOf(attachmentId).isEmpty()) {
            return Optional.empty();
        }
        if (!Caller.credential().grant().holds(TeamPermissions.POSTS_READ)) {
            throw Attachments.notFound();
        }
        Viewer viewer = Viewer.ofCaller(settings.live());
        AttachedFile file = database.call(transaction -> posts.visibleFile(viewer, attachmentId))
                .orElseThrow(Attachments::notFound);
        return Optional.of(AttachmentCandidate.of(file));
    }
}
