package org.mailfathom.organize;

import jakarta.inject.Inject;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Permission;
import org.mailfathom.mime.Traits;
import org.mailfathom.review.Action;
import org.mailfathom.review.Attempt;
import org.mailfathom.review.Conclusion;
import org.mailfathom.review.Gravity;
import org.mailfathom.review.Headline;
import org.mailfathom.review.Lane;
import org.mailfathom.review.Manner;
import org.mailfathom.review.Plan;
import org.mailfathom.review.Proposal;
import org.mailfathom.review.Showing;
import org.mailfathom.review.Soundness;
import org.mailfathom.review.Undoable;

/** Changes the flags of emails. */
@Component
public final class FlagAction implements Undoable<Tidying> {
    private final Planner planner;
    private final Tidyings tidyings;
    private final Workbench bench;

    @Inject
    public FlagAction(Planner planner, Tidyings tidyings, Workbench bench) {
        this.planner = planner;
        this.tidyings = tidyings;
        this.bench = bench;
    }

    public Proposal<Tidying> propose(Batch batch, FlagChange change) {
        Plan plan = planner.plan(batch, (email, tree, leftOut) -> Optional.of(FlagItem.of(email.key())));
        var headline = new Headline(
                "Change the flags of " + Planner.count(plan.size()), String.join(". ", change.inWords()), "Approve");
        Tidying tidying =
                Planner.tidying(headline, List.of(Showing.Fact.of("Change", change.inWords())), batch, plan, change);
        return Proposal.inSteps(this, tidying, plan, Gravity.REVERSIBLE, Permission.FLAGS_WRITE)
                .about(batch.only());
    }

    @Override
    public Traits<Tidying> traits() {
        return new Traits<>("flags", "Change flags", Tidying.class, Lane.IMAP, Manner.IN_STEPS, Tidyings.PATIENCE);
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
        return tidyings.show(action, tidying, FlagItem[].class);
    }

    @Override
    public Conclusion run(Attempt<Tidying> attempt) throws IOException {
        return tidyings.run(
                attempt,
                FlagItem[].class,
                bulk -> new FlagWriter(bench, bulk, attempt.frozen().flags()).write());
    }

    @Override
    public Optional<Proposal<Tidying>> reversal(Action action, Tidying tidying) {
        return Planner.undo(
                this,
                action,
                tidying,
                planner.reversal(action, FlagItem[].class, FlagItem::inverse),
                Permission.FLAGS_WRITE);
    }
}
