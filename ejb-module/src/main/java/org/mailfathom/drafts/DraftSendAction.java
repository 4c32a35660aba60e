package org.mailfathom.drafts;

import static java.util.Objects.requireNonNull;

import jakarta.inject.Inject;
import java.io.IOException;
import org.mailfathom.database.Database;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.DraftId;
import org.mailfathom.mime.Traits;
import org.mailfathom.outbox.OutgoingEmail;
import org.mailfathom.outbox.SendAction;
import org.mailfathom.review.Action;
import org.mailfathom.review.ActionKind;
import org.mailfathom.review.ActionState;
import org.mailfathom.review.Actions;
import org.mailfathom.review.Attempt;
import org.mailfathom.review.Conclusion;
import org.mailfathom.review.Gravity;
import org.mailfathom.review.Headline;
import org.mailfathom.review.Lane;
import org.mailfathom.review.Manner;
import org.mailfathom.review.Proposal;
import org.mailfathom.review.Setback;
import org.mailfathom.review.Showing;
import org.mailfathom.review.Soundness;

/** Sends one revision of a draft, if that is still what its owner would find in Drafts. The draft goes once the mail has. */
@Component
public final class DraftSendAction implements ActionKind<OutgoingEmail> {
    static final Setback CHANGED = Setback.sourceChanged("The draft has been changed, deleted or sent since.");

    private final Database database;
    private final Actions actions;
    private final SendAction send;
    private final DraftCheck check;
    private final DraftFiling filing;

    @Inject
    public DraftSendAction(Database database, Actions actions, SendAction send, DraftCheck check, DraftFiling filing) {
        this.database = database;
        this.actions = actions;
        this.send = send;
        this.check = check;
        this.filing = filing;
    }

    @Override
    public Traits<OutgoingEmail> traits() {
        return new Traits<>(
                "send_draft", "Send a draft", OutgoingEmail.class, Lane.SMTP, Manner.AT_MOST_ONCE, SendAction.PATIENCE);
    }

    @Override
    public Soundness soundness(Action action, OutgoingEmail email) {
        OutgoingEmail.Revision frozen = requireNonNull(email.draft());
        Soundness ofTheAnswered = send.soundness(action, email);
        Draft draft = database.call(transaction -> Draft.find(transaction, frozen.id()))
                .orElseThrow();
        // An operator may re-queue a request that a later one has replaced.
        if (draft.content() == null
                || draft.revision() != frozen.number()
                || !action.id().equals(draft.sentBy())) {
            return new Soundness.Stale(draft.standing() == Draft.Standing.TAKEN_OVER ? Draft.TAKEN_OVER : CHANGED);
        }
        return ofTheAnswered instanceof Soundness.Sound
                ? check.soundness(draft, action.state() == ActionState.RUNNING)
                : ofTheAnswered;
    }

    @Override
    public Headline headline(OutgoingEmail email) {
        return send.headline(email);
    }

    @Override
    public Showing show(Action action, OutgoingEmail email) {
        return send.show(action, email);
    }

    @Override
    public Conclusion run(Attempt<OutgoingEmail> attempt) throws IOException {
        DraftId id = requireNonNull(attempt.frozen().draft()).id();
        return send.deliver(attempt, transaction -> {
            Draft.close(transaction, id, Draft.Standing.SENT);
            actions.follow(
                    transaction,
                    attempt.action(),
                    Proposal.of(filing, new DraftFiling.Which(id), attempt.accountId(), Gravity.NONE));
        });
    }
}
