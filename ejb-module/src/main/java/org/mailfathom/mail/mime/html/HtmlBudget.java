package org.mailfathom.mail.mime.html;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** The work that all HTML parts of one mail may take together. What is counted never depends on a cache. */
public final class HtmlBudget {
    /** A selector, condition or declaration counts once more for each time that it has this length. */
    static final int STATEMENT_LENGTH = 32;

    /** Elements and their attributes, including those that the parser adds to repair the markup. */
    private static final int MAX_NODES = 200_000;

    private static final int MAX_STATEMENTS = 50_000;
    private static final int MAX_STEPS = 20_000_000;

    /** A cell counts once for each row that it spans. */
    private static final int MAX_CELLS = 1_000_000;

    private final Map<String, CssDeclaration> declarations = new HashMap<>();
    private long nodes;
    private long statements;
    private long steps;
    private long cells;
    private long nodeLimit = MAX_NODES;
    private long stepLimit = MAX_STEPS;

    /** Once the styles cannot be worked out, nothing further is known to be visible. */
    static final class ExhaustedException extends RuntimeException {
        private static final long serialVersionUID = 1;

        ExhaustedException() {
            super("The styles are too complex.", null, false, false);
        }
    }

    /** For one mail. */
    public HtmlBudget() {}

    /** A part may take only as much as its length warrants, so that a small mail is always quick to read. */
    void beginPart(int length) {
        nodeLimit = Math.min(MAX_NODES, nodes + 1_000 + length);
        stepLimit = Math.min(MAX_STEPS, steps + 20_000 + 100L * length);
    }

    /** False once there have been too many. */
    boolean addNodes(long count) {
        nodes += count;
        return nodes <= nodeLimit;
    }

    /** False once there have been too many. */
    boolean addCells(int count) {
        cells += count;
        return cells <= MAX_CELLS;
    }

    /** A step is one comparison of a selector with an element, or one declaration applied. */
    void spend(int cost) {
        steps += cost;
        if (steps > stepLimit) {
            throw new ExhaustedException();
        }
    }

    /** Counts a selector, condition or declaration before it is parsed. */
    void addStatement(String css) {
        addStatements(1 + css.length() / STATEMENT_LENGTH);
    }

    void addStatements(long count) {
        statements += count;
        if (statements > MAX_STATEMENTS) {
            throw new ExhaustedException();
        }
    }

    long statements() {
        return statements;
    }

    /** Generated mail repeats a few declarations many times, so each is counted and parsed only once. */
    CssDeclaration parseOnce(String css, Function<String, CssDeclaration> parser) {
        CssDeclaration declaration = declarations.get(css);
        if (declaration == null) {
            addStatement(css);
            declaration = parser.apply(css);
            declarations.put(css, declaration);
        }
        return declaration;
    }
}
