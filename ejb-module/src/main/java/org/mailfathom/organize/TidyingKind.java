package org.mailfathom.organize;

import java.io.IOException;
import org.mailfathom.imap.ImapFault;
import org.mailfathom.mime.Traits;
import org.mailfathom.review.Action;
import org.mailfathom.review.ActionKind;
import org.mailfathom.review.Attempt;
import org.mailfathom.review.Bulk;
import org.mailfathom.review.Conclusion;
import org.mailfathom.review.Headline;
import org.mailfathom.review.Lane;
import org.mailfathom.review.Manner;
import org.mailfathom.review.Showing;
import org.mailfathom.review.Soundness;

/** A kind of change to emails. Each says only how its items are planned, and how a chunk of them is worked. */
abstract class TidyingKind<I extends EmailItem> implements ActionKind<Tidying> {
    private final Traits<Tidying> traits;
    private final Class<I[]> items;
    private final Tidyings tidyings;

    TidyingKind(String name, String title, Class<I[]> items, Tidyings tidyings) {
        this.traits = new Traits<>(name, title, Tidying.class, Lane.IMAP, Manner.IN_STEPS, Tidyings.PATIENCE);
        this.items = items;
        this.tidyings = tidyings;
    }

    abstract void work(Bulk<I> bulk, Tidying tidying) throws ImapFault, IOException;

    @Override
    public Traits<Tidying> traits() {
        return traits;
    }

    @Override
    public Soundness soundness(Action action, Tidying tidying) {
        return tidyings.soundness(action);
    }

    @Override
    public Headline headline(Tidying tidying) {
        return tidying.headline();
    }

    @Override
    public Showing show(Action action, Tidying tidying) {
        return tidyings.show(action, tidying, items);
    }

    @Override
    public Conclusion run(Attempt<Tidying> attempt) throws IOException {
        return tidyings.run(attempt, items, bulk -> work(bulk, attempt.frozen()));
    }
}
