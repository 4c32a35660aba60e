package org.mailfathom.review;

/** What became of an action's items: its emails, its contacts or its recipients. */
public record Counts(int completed, int failed, int unknown, int untouched) {
    public static final Counts NONE = new Counts(0, 0, 0, 0);
    public static final Counts ONE_COMPLETED = new Counts(1, 0, 0, 0);
    public static final Counts ONE_FAILED = new Counts(0, 1, 0, 0);

    public Counts plus(Counts other) {
        return new Counts(
                completed + other.completed,
                failed + other.failed,
                unknown + other.unknown,
                untouched + other.untouched);
    }

    /** The rest of that many items are untouched. */
    Counts outOf(int items) {
        return new Counts(completed, failed, unknown, Math.max(0, items - completed - failed - unknown));
    }
}
