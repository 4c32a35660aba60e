package org.mailfathom.mfctl;

/** A command cannot go on, for a reason that its user can act on. The message is all that is printed. */
public final class CommandFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public CommandFailure(String message) {
        super(message);
    }
}
