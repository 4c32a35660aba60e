package org.mailfathom.mail.mime.html;

import com.google.common.base.Splitter;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import org.htmlunit.cssparser.parser.CssCharStream;
import org.htmlunit.cssparser.parser.javacc.CSS3ParserConstants;
import org.htmlunit.cssparser.parser.javacc.CSS3ParserTokenManager;
import org.htmlunit.cssparser.parser.javacc.Token;
import org.htmlunit.cssparser.parser.javacc.TokenMgrException;
import org.jspecify.annotations.Nullable;

/**
 * A rule, an at-rule, or a whole sheet or style attribute, as the parser's tokens group into blocks (CSS Syntax 3 §5).
 * The parser is given one piece at a time. Given a whole sheet, it drops rules that browsers apply: those in {@code
 * @supports} and {@code @layer}, under a media range, or after a nested rule.
 *
 * @param prelude what stands before the block, split at its commas
 */
record CssBlock(List<String> prelude, List<CssDeclaration> declarations, List<CssBlock> blocks) {
    /** Deeper blocks are passed over. */
    private static final int MAX_DEPTH = 16;

    static CssBlock ofSheet(String css, HtmlBudget budget) {
        return new Reader(css, budget).read(List.of(), true, 0);
    }

    static List<CssDeclaration> ofAttribute(String css, HtmlBudget budget) {
        var declarations = new ArrayList<CssDeclaration>();
        for (String piece : Splitter.on(';').split(css)) {
            if (!isWhole(piece)) {
                return new Reader(css, budget).read(List.of(), false, 0).declarations();
            }
            CssDeclaration.parse(piece, budget).ifPresent(declarations::add);
        }
        return declarations;
    }

    /** Whether text between two semicolons is surely one declaration. Nearly all are, and need no tokens then. */
    private static boolean isWhole(String piece) {
        int brackets = 0;
        char quote = 0;
        for (int at = 0; at < piece.length(); at++) {
            char c = piece.charAt(at);
            if (c == '\\' || c == '*' || c == '{' || c == '}' || c == '[') {
                return false;
            } else if (c == '"' || c == '\'') {
                quote = quote == 0 ? c : quote == c ? 0 : quote;
            } else if (quote == 0 && (c == '(' || c == ')')) {
                brackets += c == '(' ? 1 : -1;
            }
        }
        // A URL often differs for each recipient, and the tokens leave it out.
        return brackets == 0 && quote == 0 && !piece.contains("url(");
    }

    private static final class Reader {
        private final HtmlBudget budget;
        private final CssCharStream characters;
        private final CSS3ParserTokenManager tokens;
        private final List<String> parts = new ArrayList<>();
        private final StringBuilder text = new StringBuilder();
        private boolean ended;

        Reader(String css, HtmlBudget budget) {
            this.budget = budget;
            characters = new CssCharStream(new StringReader(css), 1, 1, css.length() + 2);
            tokens = new CSS3ParserTokenManager(characters);
        }

        /** Reads to the end of the block. The end of the text closes every block. */
        CssBlock read(List<String> prelude, boolean holdsRules, int depth) {
            var block = new CssBlock(prelude, new ArrayList<>(), new ArrayList<>());
            int brackets = 0;
            for (Token token = next(); token != null; token = next()) {
                int kind = token.kind;
                if (brackets == 0 && kind == CSS3ParserConstants.LBRACE && depth < MAX_DEPTH) {
                    boolean inRules = holdsRules && isAtRule();
                    CssBlock inner = read(take(), inRules, depth + 1);
                    if (!inner.declarations.isEmpty() || !inner.blocks.isEmpty()) {
                        inner.prelude.forEach(budget::addStatement);
                        block.blocks.add(inner);
                    }
                } else if (brackets == 0 && kind == CSS3ParserConstants.RBRACE && depth > 0) {
                    break;
                } else if (brackets == 0 && kind == CSS3ParserConstants.SEMICOLON && (!holdsRules || isAtRule())) {
                    endStatement(block);
                } else if (brackets == 0 && kind == CSS3ParserConstants.COMMA) {
                    parts.add(text.toString().strip());
                    text.setLength(0);
                } else {
                    brackets = Math.max(0, brackets + nesting(kind));
                    text.append(source(token));
                }
            }
            endStatement(block);
            return block;
        }

        private void endStatement(CssBlock block) {
            CssDeclaration.parse(String.join(",", take()), budget).ifPresent(block.declarations::add);
        }

        private boolean isAtRule() {
            CharSequence first = parts.isEmpty() ? text : parts.getFirst();
            return !first.isEmpty() && first.charAt(0) == '@';
        }

        private List<String> take() {
            parts.add(text.toString().strip());
            List<String> taken = List.copyOf(parts);
            parts.clear();
            text.setLength(0);
            return taken;
        }

        private String source(Token token) {
            return switch (token.kind) {
                case CSS3ParserConstants.S, CSS3ParserConstants.CDO, CSS3ParserConstants.CDC ->
                    text.isEmpty() ? "" : " ";
                case CSS3ParserConstants.URI -> "url(x)";
                // A token's own image has lost its quotes or its unit.
                default -> characters.getImage();
            };
        }

        private static int nesting(int kind) {
            return switch (kind) {
                case CSS3ParserConstants.LROUND,
                        CSS3ParserConstants.LSQUARE,
                        CSS3ParserConstants.LBRACE,
                        CSS3ParserConstants.FUNCTION -> 1;
                case CSS3ParserConstants.RROUND, CSS3ParserConstants.RSQUARE, CSS3ParserConstants.RBRACE -> -1;
                default -> kind >= CSS3ParserConstants.FUNCTION_NOT && kind <= CSS3ParserConstants.FUNCTION_HAS ? 1 : 0;
            };
        }

        private @Nullable Token next() {
            try {
                Token token = ended ? null : tokens.getNextToken();
                ended = token == null || token.kind == CSS3ParserConstants.EOF;
                return ended ? null : token;
            } catch (TokenMgrException e) { // a comment that is never closed
                ended = true;
                return null;
            }
        }
    }
}
