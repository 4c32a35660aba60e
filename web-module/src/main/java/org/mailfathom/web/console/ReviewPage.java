package org.mailfathom.web.console;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mailbox.AttachedFile;
import org.mailfathom.review.Action;
import org.mailfathom.review.ActionState;
import org.mailfathom.review.Manner;
import org.mailfathom.review.Remark;
import org.mailfathom.review.Reviews;
import org.mailfathom.review.Showing;

/** All that an action will do, and the buttons that decide it. */
record ReviewPage(
        Card card,
        @Nullable String problem,
        boolean decidable,
        boolean cancellable,
        boolean undoable,
        boolean underWay,
        List<Remark> remarks,
        int version,
        String approval,
        List<Showing.Warning> warnings,
        List<Showing.Fact> facts,
        List<Block> blocks,
        List<File> files,
        List<Block> context,
        @Nullable People people)
        implements Page {
    /** Whose mail of many is shown, and the numbers of those beside them. */
    record People(
            String standing,
            @Nullable Integer previous,
            @Nullable Integer next,
            boolean found) {
        static People of(Showing.Place place) {
            return new People(
                    String.format(Locale.ROOT, "%,d of %,d", place.number(), place.of()),
                    place.number() > 1 ? place.number() - 1 : null,
                    place.number() < place.of() ? place.number() + 1 : null,
                    place.found());
        }
    }

    /** {@code inertHtml} is the one value that the template does not escape. */
    record Block(
            String heading,
            List<Showing.Fact> facts,
            String content,
            @Nullable String inertHtml) {}

    record File(int number, String fileName, String about, boolean downloadable) {}

    static ReviewPage of(Reviews.Review review, Card card, @Nullable String problem) {
        Action action = review.item().action();
        Showing showing = review.showing();
        boolean decidable = action.state() == ActionState.AWAITING_REVIEW;
        List<File> files = new ArrayList<>();
        for (AttachedFile file : showing.files()) {
            files.add(new File(
                    files.size(),
                    file.fileName(),
                    sizeOf(file.content().sizeBytes()) + ", " + file.mediaType(),
                    !action.state().hasEnded()));
        }
        return new ReviewPage(
                card,
                problem,
                decidable,
                !decidable && action.canBeCancelled(),
                review.undoable(),
                action.terms().manner() == Manner.IN_STEPS
                        && !decidable
                        && !action.state().hasEnded(),
                action.remarks(),
                action.version(),
                review.item().headline().approval(),
                showing.warnings(),
                showing.facts(),
                blocks(showing, false),
                files,
                blocks(showing, true),
                showing.place() instanceof Showing.Place place ? People.of(place) : null);
    }

    static String sizeOf(long bytes) {
        return bytes < 1_024
                ? bytes + " bytes"
                : bytes < 1 << 20
                        ? Math.round(bytes / 1024.0) + " KB"
                        : String.format(Locale.ROOT, "%.1f MB", bytes / 1_048_576.0);
    }

    @Override
    public String template() {
        return "review";
    }

    @Override
    public String title() {
        return card.headline();
    }

    private static List<Block> blocks(Showing showing, boolean context) {
        return showing.passages().stream()
                .filter(passage -> (passage.form() == Showing.Form.CONTEXT) == context)
                .map(passage -> new Block(
                        passage.heading(),
                        passage.facts(),
                        passage.content(),
                        passage.form() == Showing.Form.HTML ? Inert.html(passage.content()) : null))
                .toList();
    }
}
