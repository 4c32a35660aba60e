package org.mailfathom.mail.mime.html;

/** The work that the styles of one document may take. */
final class StyleBudget {
    private static final int MAX_STEPS = 20_000_000;

    /** Selectors, conditions and declarations that bear on the text. */
    private static final int MAX_STATEMENTS = 50_000;

    private long steps;
    private int statements;

    /** Once the styles cannot be worked out, nothing further is known to be visible. */
    static final class ExhaustedException extends RuntimeException {
        private static final long serialVersionUID = 1;

        ExhaustedException() {
            super("The styles are too complex.", null, false, false);
        }
    }

    /** The work allowed grows with the source, so that many small parts cost no more than a large one. */
    StyleBudget(int sourceLength) {
        steps = Math.min(MAX_STEPS, 20_000 + 100L * sourceLength);
    }

    /** A step is one comparison of a selector with an element, or one declaration applied. */
    void spend(int cost) {
        steps -= cost;
        if (steps < 0) {
            throw new ExhaustedException();
        }
    }

    void addStatements(int count) {
        statements += count;
        checkStatements(statements);
    }

    static void checkStatements(int count) {
        if (count > MAX_STATEMENTS) {
            throw new ExhaustedException();
        }
    }
}
