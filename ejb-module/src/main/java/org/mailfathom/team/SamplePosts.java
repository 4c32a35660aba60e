package org.mailfathom.team;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.oauth2.sdk.Request;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.attachments.Attachments;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.control.ControlRequestProvider;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.sharing.Viewer;

/** Lets {@code mfctl demo} fill the feed with posts that its members wrote at earlier times. */
@Component
public class SamplePosts implements ControlRequestProvider {
    public static final String REQUEST = "team-sample-posts";

    /** A post, or one of its comments. */
    public record Entry(String author, String text, Instant time, List<Entry> comments, List<SampleFile> attachments) {}

    public record SampleFile(String fileName, String mediaType, String text) {}

    public record Samples(List<Entry> posts) {}

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    Instance<PostWriter> writers;

    @Inject
    Attachments attachments;

    @Override
    public List<Request<?>> requests() {
        return List.of(new Request<>(REQUEST, Samples.class, this::publishAll));
    }

    int publishAll(Samples samples) {
        database.run(transaction -> samples.posts().forEach(post -> {
            String postId = publish(null, post);
            post.comments().forEach(comment -> publish(postId, comment));
        }));
        return samples.posts().size();
    }

    private String publish(@Nullable String parentId, Entry entry) {
        Viewer author = Viewer.of(settings.live(), entry.author());
        PostRef target = PostRef.fresh(parentId);
        PostContent content = PostContent.checked(
                target,
                entry.text(),
                entry.attachments().stream().map(this::store).toList());
        PostWriter writer = writers.get();
        writer.checkContent(author, target, content);
        writer.publish(new Post(target, author, content, false, entry.time()));
        return target.id();
    }

    private AttachedFile store(SampleFile file) {
        try {
            return attachments.store(
                    file.fileName(),
                    file.mediaType(),
                    new ByteArrayInputStream(file.text().getBytes(UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
