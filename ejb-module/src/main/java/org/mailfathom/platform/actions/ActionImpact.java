package org.mailfathom.platform.actions;

/** How serious a change is, which decides whether it waits for review. */
public enum ActionImpact {
    /** Such as a draft, or the server's own work. It never waits. */
    NONE,
    /** Only its member sees it, and it can be undone. It waits only under {@code review: all}, or for more than 50 items. */
    PRIVATE,
    /** It can be undone, and shows nobody any new words. It also waits once its credential has made 500 such changes in an hour. */
    REVERSIBLE,
    /** It shows nobody any new words, but no undo takes it back. It waits as {@link #REVERSIBLE} does, and under {@code review: external} too. */
    LASTING,
    /** It shows new words or bytes to others in the company, or widens an audience within it, and can be undone. */
    INTERNAL,
    /** It leaves the company, or cannot be undone. */
    IRREVERSIBLE
}
