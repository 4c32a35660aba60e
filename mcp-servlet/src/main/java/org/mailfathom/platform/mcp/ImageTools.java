package org.mailfathom.platform.mcp;

import static java.util.Objects.requireNonNullElse;

import com.google.auto.service.AutoService;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.attachments.AttachmentImages;
import org.mailfathom.platform.config.Permissions;

/** The tool by which a model sees a file of any app. */
@Dependent
@AutoService(ToolProvider.class)
public class ImageTools implements ToolProvider {
    @Inject
    AttachmentImages images;

    public record GetAttachmentImage(
            String attachmentId,
            @Min(1) @Max(100_000) @Nullable Integer page) {}

    @Tool(
            name = "get_attachment_image",
            permission = Permissions.ANY_READING_FILES,
            category = {},
            effect = Tool.Effect.READ_ONLY,
            description = "Shows an attached or inline picture, or one page of a PDF or TIFF, as an image.")
    public AttachmentImages.Shown getAttachmentImage(GetAttachmentImage call) {
        return images.show(call.attachmentId(), requireNonNullElse(call.page(), 1));
    }
}
