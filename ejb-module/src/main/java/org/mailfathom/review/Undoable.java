package org.mailfathom.review;

import java.util.Optional;

/** A kind of action whose effect can be taken back. */
public interface Undoable<F> extends ActionKind<F> {
    /** What puts back all that the action has changed. Empty if it has changed nothing. */
    Optional<Proposal<F>> reversal(Action action, F frozen);
}
