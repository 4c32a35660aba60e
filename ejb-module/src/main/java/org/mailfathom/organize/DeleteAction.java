package org.mailfathom.organize;

import jakarta.inject.Inject;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.mailfathom.imap.FolderRole;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Permission;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.mime.Traits;
import org.mailfathom.review.Action;
import org.mailfathom.review.ActionKind;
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

/** Expunges emails from the trash. Where else one lies, it stays. */
@Component
public final class DeleteAction implements ActionKind<Tidying> {
    private final Planner planner;
    private final Tidyings tidyings;
    private final Workbench bench;

    @Inject
    public DeleteAction(Planner planner, Tidyings tidyings, Workbench bench) {
        this.planner = planner;
        this.tidyings = tidyings;
        this.bench = bench;
    }

    Proposal<Tidying> propose(Batch batch) {
        Plan plan = planner.plan(batch, (email, tree, leftOut) -> {
            List<Hop> hops = email.shown().stream()
                    .filter(place -> tree.withId(place.folderId())
                            .filter(folder -> tree.isWithin(folder, FolderRole.TRASH))
                            .isPresent())
                    .map(place -> Hop.of(Hop.Way.DELETE, place.folderId(), place.folderId()))
                    .toList();
            leftOut.add(Causes.NOT_IN_TRASH, hops.isEmpty() ? 1 : 0);
            return Optional.of(MoveItem.of(email.key(), hops)).filter(unused -> !hops.isEmpty());
        });
        if (plan.leftOut().contains(Causes.NOT_IN_TRASH) && (plan.size() == 0 || batch.byId())) {
            throw Refusal.of(
                    Refusal.Code.CONFLICT,
                    "Only mail in the trash can be deleted, and "
                            + plan.leftOut().count(Causes.NOT_IN_TRASH)
                            + " of these are not there. Move them to role:trash first.");
        }
        var headline = new Headline("Delete " + Planner.count(plan.size()) + " for good", "", "Approve and delete");
        Tidying tidying = Planner.tidying(
                headline,
                List.of(Showing.Fact.of("Change", "Expunge from the trash. This cannot be undone")),
                batch,
                plan,
                null);
        return Proposal.inSteps(this, tidying, plan, Gravity.IRREVERSIBLE, Permission.DELETE)
                .about(batch.only());
    }

    @Override
    public Traits<Tidying> traits() {
        return new Traits<>(
                "delete", "Delete mail for good", Tidying.class, Lane.IMAP, Manner.IN_STEPS, Tidyings.PATIENCE);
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
        return tidyings.show(action, tidying, MoveItem[].class);
    }

    @Override
    public Conclusion run(Attempt<Tidying> attempt) throws IOException {
        return tidyings.run(attempt, MoveItem[].class, bulk -> new Mover(bench, bulk).move());
    }
}
