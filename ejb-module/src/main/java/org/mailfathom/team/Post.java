package org.mailfathom.team;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.persistence.Column;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.sharing.Audience;
import org.mailfathom.platform.sharing.AudienceColumns;
import org.mailfathom.platform.sharing.Viewer;
import org.mailfathom.platform.sharing.Visibility;

/** A post to a company, or a comment, which is a post under another. Every member of the company sees it. */
@Entity
@Table(name = "team_post")
public class Post {
    @Id
    @SequenceGenerator(name = "team_post_serials", allocationSize = 1)
    @GeneratedValue(generator = "team_post_serials")
    private long serial;

    private String id;

    @Column(name = "parent_id")
    private @Nullable String parentId;

    @Embedded
    private AudienceColumns audience;

    private String body;
    private String files;

    @Column(name = "by_agent")
    private boolean byAgent;

    @Column(name = "edited_by_agent")
    private boolean editedByAgent;

    private int revision;

    @Column(name = "created_at")
    private Instant createdAt;

    @Column(name = "edited_at")
    private @Nullable Instant editedAt;

    @Column(name = "deleted_at")
    private @Nullable Instant deletedAt;

    protected Post() {}

    Post(PostRef ref, Viewer author, PostContent content, boolean byAgent, Instant now) {
        id = ref.id();
        parentId = ref.namesComment() ? ref.postId() : null;
        audience = new AudienceColumns(audienceOf(author));
        body = content.text();
        files = asJson(content.files());
        this.byAgent = byAgent;
        revision = 1;
        createdAt = now;
    }

    /** Who will see what this member writes. */
    static Audience audienceOf(Viewer author) {
        return Audience.of(author, Visibility.MEMBERS);
    }

    void edit(PostContent content, boolean agent, Instant now) {
        body = content.text();
        files = asJson(content.files());
        editedByAgent = agent;
        editedAt = now;
        revision++;
    }

    /** Nobody sees it from now on, but it can be restored. */
    void hide(Instant now) {
        deletedAt = now;
    }

    void restore() {
        deletedAt = null;
    }

    void requireAuthor(Viewer viewer) {
        if (!audience().isOwnedBy(viewer)) {
            throw Refusal.of(
                    Refusal.Code.FORBIDDEN,
                    "Another member wrote that " + ref().noun() + ". You can change only your own.");
        }
    }

    void requireRevision(int expected) {
        if (revision != expected) {
            throw Refusal.of(
                    Refusal.Code.CONFLICT,
                    "The " + ref().noun() + " has been edited, and is now at revision " + revision
                            + ". Read it again before you change it.");
        }
    }

    long serial() {
        return serial;
    }

    PostRef ref() {
        return parentId == null ? PostRef.of(id) : new PostRef(parentId, id);
    }

    Audience audience() {
        return audience.value();
    }

    String text() {
        return body;
    }

    PostContent content() {
        return new PostContent(body, List.of(Json.load(files.getBytes(UTF_8), AttachedFile[].class)));
    }

    List<PostAttachment> attachments() {
        return content().files().stream()
                .map(file -> PostAttachment.of(id, file))
                .toList();
    }

    Optional<AttachedFile> file(String attachmentId) {
        return content().files().stream()
                .filter(file -> PostAttachment.of(id, file).attachmentId().equals(attachmentId))
                .findAny();
    }

    boolean byAgent() {
        return byAgent;
    }

    boolean editedByAgent() {
        return editedByAgent;
    }

    /** Whether an agent wrote it, or was the last to edit it. */
    boolean hasAgentWords() {
        return byAgent || editedByAgent;
    }

    int revision() {
        return revision;
    }

    Instant createdAt() {
        return createdAt;
    }

    @Nullable
    Instant editedAt() {
        return editedAt;
    }

    boolean isHidden() {
        return deletedAt != null;
    }

    private static String asJson(List<AttachedFile> files) {
        return new String(Json.store(files), UTF_8);
    }
}
