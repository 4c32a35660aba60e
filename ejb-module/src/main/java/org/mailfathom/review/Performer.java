package org.mailfathom.review;

import static java.util.Objects.requireNonNullElse;

import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.mailfathom.access.Credentials;
import org.mailfathom.config.Settings;
import org.mailfathom.database.Database;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.Component;

/** Makes one attempt at an action that has been claimed, after the checks that every kind shares. */
@Component
public final class Performer {
    private static final Logger LOG = Logger.getLogger(Performer.class.getName());

    /** What is to be done with an action's row, if the attempt still holds it. */
    interface Ending {
        void apply(Transaction transaction, Action locked);
    }

    private final Settings settings;
    private final Database database;
    private final Actions actions;
    private final Kinds kinds;
    private final Credentials credentials;
    private final Clock clock;

    @Inject
    public Performer(
            Settings settings, Database database, Actions actions, Kinds kinds, Credentials credentials, Clock clock) {
        this.settings = settings;
        this.database = database;
        this.actions = actions;
        this.kinds = kinds;
        this.credentials = credentials;
        this.clock = clock;
    }

    Ending attempt(Action action) {
        try {
            if (actions.isStillAllowed(action.terms()) && nowNeedsReview(action)) {
                return (transaction, locked) -> locked.awaitReview(clock.instant(), settings.reviewWithin());
            }
            Conclusion conclusion = run(kinds.of(action), action);
            return (transaction, locked) -> locked.conclude(conclusion.draw(transaction), clock.instant());
        } catch (IOException | RuntimeException | VirtualMachineError | LinkageError failure) {
            if (!(failure instanceof Attempt.Withdrawn)) {
                LOG.log(Level.SEVERE, "The action " + action.id().value() + " failed", failure);
            }
            return abandonment();
        }
    }

    Ending abandonment() {
        return (transaction, locked) -> locked.abandon(clock.instant());
    }

    private <F> Conclusion run(ActionKind<F> kind, Action action) throws IOException {
        if (!actions.isStillAllowed(action.terms())) {
            return actions.isLossFinal(action.terms())
                    ? Outcome.ended(ActionState.STALE, Setback.GRANT_LOST)
                    : Outcome.retry(Setback.GRANT_LOST);
        }
        if (clock.instant().isAfter(action.readyAt.plus(kind.traits().patience()))) {
            Counts counts = action.counts();
            Outcome overdue = Outcome.ended(ActionState.FAILED, requireNonNullElse(action.setback, Setback.OVERDUE));
            return action.terms().manner() == Manner.IN_STEPS
                    ? overdue
                    : overdue.with(
                            new Counts(counts.completed(), counts.failed() + counts.untouched(), counts.unknown(), 0),
                            null);
        }
        F frozen = database.call(transaction ->
                        new ActionRows(transaction).frozen(action, kind.traits().input()))
                .orElseThrow();
        // What has partly happened has itself changed its source.
        return switch (action.counts.completed() > 0 ? Soundness.SOUND : kind.soundness(action, frozen)) {
            case Soundness.Sound sound -> kind.run(new Attempt<>(action, frozen, database, clock));
            case Soundness.Stale(Setback setback) -> Outcome.ended(ActionState.STALE, setback);
            case Soundness.Unsure(Setback setback) -> Outcome.retry(setback);
        };
    }

    /** The operator has stopped trusting the credential since it scheduled this. */
    private boolean nowNeedsReview(Action action) {
        return action.decidedBy == null
                && action.begunAt == null
                && credentials
                        .behind(action.terms().requester())
                        .filter(credential -> ReviewPolicy.waitsByItself(
                                credential.review(),
                                action.terms().gravity(),
                                action.terms().items()))
                        .isPresent();
    }
}
