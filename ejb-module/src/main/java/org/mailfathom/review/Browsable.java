package org.mailfathom.review;

/** A kind of action that does something of its own for each of many people, and can show any one of them. */
public interface Browsable<F> extends ActionKind<F> {
    /** {@code wanted} is an address as the reviewer typed it, or a place such as {@code #3}. */
    Showing show(Action action, F frozen, String wanted);

    @Override
    default Showing show(Action action, F frozen) {
        return show(action, frozen, "");
    }
}
