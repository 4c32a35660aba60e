package org.mailfathom.mail.mime.html;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.htmlunit.cssparser.parser.CSSParseException;
import org.htmlunit.cssparser.parser.HandlerBase;
import org.htmlunit.cssparser.parser.InputSource;
import org.htmlunit.cssparser.parser.LexicalUnit;
import org.htmlunit.cssparser.parser.Locator;
import org.htmlunit.cssparser.parser.javacc.CSS3Parser;
import org.htmlunit.cssparser.parser.media.MediaQuery;
import org.htmlunit.cssparser.parser.media.MediaQueryList;
import org.htmlunit.cssparser.parser.selector.Selector;
import org.jspecify.annotations.Nullable;

/** Calls HtmlUnit's CSS parser for one value, selector or media query. Each answer is empty if it does not parse. */
final class CssParser extends HandlerBase {
    private boolean failed;

    private interface Call<T> {
        T on(CSS3Parser parser, InputSource source) throws IOException;
    }

    private CssParser() {}

    static List<LexicalUnit> value(String css) {
        var terms = new ArrayList<LexicalUnit>();
        // Only as part of a declaration does a value have to end where the text does.
        return parse("a:" + css, (parser, source) -> {
                    parser.setDocumentHandler(new HandlerBase() {
                        @Override
                        public void property(
                                String name, @Nullable LexicalUnit value, boolean important, Locator locator) {
                            terms.addAll(CssValue.chain(value));
                        }
                    });
                    parser.parseStyleDeclaration(source);
                    return terms;
                })
                .map(List::copyOf)
                .orElse(List.of());
    }

    static Optional<Selector> selector(String css) {
        return parse(css, CSS3Parser::parseSelectors)
                .filter(list -> list.size() == 1)
                .map(List::getFirst);
    }

    static Optional<List<MediaQuery>> mediaQueries(String css) {
        var queries = new ArrayList<MediaQuery>();
        return parse("@media " + css + "{}", (parser, source) -> {
            parser.setDocumentHandler(new HandlerBase() {
                @Override
                public void startMedia(MediaQueryList media, Locator locator) {
                    queries.addAll(media.getMediaQueries());
                }
            });
            parser.parseStyleSheet(source);
            return queries;
        });
    }

    /** A name without its escapes. */
    static String unescape(String name) {
        return name.indexOf('\\') < 0 ? name : CssValue.of(value(name)).keyword();
    }

    private static <T> Optional<T> parse(String css, Call<T> call) {
        var errors = new CssParser();
        var parser = new CSS3Parser();
        parser.setErrorHandler(errors);
        try {
            return Optional.ofNullable(call.on(parser, new InputSource(new StringReader(css))))
                    .filter(parsed -> !errors.failed);
        } catch (IOException | RuntimeException e) {
            return Optional.empty();
        }
    }

    /** The handler that this replaces would print the sender's text. */
    @Override
    public void warning(CSSParseException exception) {}

    @Override
    public void error(CSSParseException exception) {
        failed = true;
    }

    @Override
    public void fatalError(CSSParseException exception) {
        failed = true;
    }
}
