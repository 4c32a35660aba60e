package org.mailfathom.platform.console;

import com.google.common.collect.Streams;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.actions.Action;
import org.mailfathom.platform.actions.ActionRetryMode;
import org.mailfathom.platform.actions.ActionState;
import org.mailfathom.platform.actions.ReviewContent;
import org.mailfathom.platform.actions.review.ActionReviews;
import org.mailfathom.platform.attachments.Pictures;
import org.mailfathom.platform.blobs.AttachedFile;

/** The page that shows all that an action will do, with the buttons that decide it. */
@PageTemplate("review")
public record ReviewPage(
        ActionCard card,
        ActionReviews.Review review,
        @Nullable String problem) implements ConsolePage {
    /** Which part of many is shown, and the numbers of its neighbours. */
    record Pager(
            String label,
            @Nullable Integer previous,
            @Nullable Integer next,
            boolean found) {}

    record File(int number, String fileName, String about) {}

    public static String sizeOf(long bytes) {
        if (bytes < 1_024) {
            return bytes + " bytes";
        }
        return bytes < 1 << 20
                ? Math.round(bytes / 1024.0) + " KB"
                : String.format(Locale.ROOT, "%.1f MB", bytes / 1_048_576.0);
    }

    @Override
    public String title() {
        return card.headline();
    }

    public Action action() {
        return review.item().action();
    }

    public boolean pending() {
        return !action().state().hasEnded();
    }

    public boolean decidable() {
        return action().state() == ActionState.AWAITING_REVIEW;
    }

    public boolean cancellable() {
        return !decidable() && action().canBeCancelled();
    }

    public boolean underWay() {
        return action().request().mode() == ActionRetryMode.IN_STEPS && pending() && !decidable();
    }

    public List<ReviewPassage> blocks() {
        return blocksWhere(false);
    }

    public List<ReviewPassage> context() {
        return blocksWhere(true);
    }

    public List<File> files() {
        return Streams.mapWithIndex(
                        review.content().files().stream(),
                        (file, index) -> new File(
                                (int) index,
                                file.fileName(),
                                sizeOf(file.content().sizeBytes()) + ", " + file.mediaType()))
                .toList();
    }

    public @Nullable Pager pager() {
        return review.content().position() instanceof ReviewContent.Position(int number, int of, boolean found)
                ? new Pager(
                        String.format(Locale.ROOT, "%,d of %,d", number, of),
                        number > 1 ? number - 1 : null,
                        number < of ? number + 1 : null,
                        found)
                : null;
    }

    private List<ReviewPassage> blocksWhere(boolean context) {
        return review.content().passages().stream()
                .filter(passage -> (passage.format() == ReviewContent.Format.CONTEXT) == context)
                .map(passage -> ReviewPassage.of(passage, pictures()))
                .toList();
    }

    /** The paths of the files that HTML may show, by their {@code cid:} URLs. They are served until the action has ended. */
    Map<String, String> pictures() {
        Map<String, String> paths = new HashMap<>();
        List<AttachedFile> files = pending() ? review.content().files() : List.of();
        for (int number = 0; number < files.size(); number++) {
            if (Pictures.isPicture(files.get(number).mediaType())) {
                paths.putIfAbsent(
                        "cid:" + files.get(number).contentId(),
                        "/review/" + action().id().value() + "/" + number);
            }
        }
        return paths;
    }
}
