package org.mailfathom.mail.mime.html;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Runnables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeVisitor;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Writes a document as text that keeps its links, lists, tables and quotes. */
public final class HtmlToTextConverter implements NodeVisitor {
    private static final Runnable NOTHING = Runnables.doNothing();
    private static final Pattern FOLLOWABLE = Pattern.compile("(?i)(?:https?|ftps?|mailto|tel|sms|webcal):|www\\.");
    private static final Pattern SCHEME = Pattern.compile("^(?:[a-z]++:/*+)?(?:www\\.)?");
    private static final Pattern KEEPS_LINES = Pattern.compile("(?i)white-space\\s?:\\s?(?:pre|break-spaces)");
    private static final Pattern BLOCK = Pattern.compile("(?i)display\\s?:\\s?block");
    private static final Pattern NO_MARGIN = Pattern.compile("(?i)margin(?:-bottom)?\\s?:\\s?0[a-z]{0,2}\\s?(?:;|$)");
    private static final CharMatcher LABEL_EDGES = CharMatcher.anyOf(" <>[]|/.-");
    private static final int MAX_URL_LENGTH = 2_000;
    private static final int MAX_SIGNATURES = 10;
    private static final int MAX_SIGNATURE_LENGTH = 4_000;

    private final PlainTextLineBuilder builder = new PlainTextLineBuilder();

    /** What to do at the end of each open element. */
    private final Deque<Runnable> endings = new ArrayDeque<>();

    private final Deque<Numbering> lists = new ArrayDeque<>();
    private final Deque<Table> tables = new ArrayDeque<>();
    private final List<String> signatures = new ArrayList<>();
    private int preformatted;
    private int pictures;
    private boolean inDataRow;
    private int rowStart;
    private String lastUrl = "";
    private int lastUrlEnd;

    /** {@code signatures} are the passages that the sender's client marked as a signature. */
    public record Result(String text, List<String> signatures) {}

    private record Table(boolean layout, boolean headings) {}

    private static final class Numbering {
        private final boolean ordered;
        private long next;

        Numbering(boolean ordered, long first) {
            this.ordered = ordered;
            next = first;
        }
    }

    private HtmlToTextConverter() {}

    public static Result convert(Document document) {
        var converter = new HtmlToTextConverter();
        converter.traverse(document);
        return new Result(converter.builder.from(0), converter.signatures);
    }

    @Override
    public void head(Node node, int depth) {
        if (node instanceof TextNode text) {
            if (preformatted > 0 && !inDataRow) {
                builder.verbatim(text.getWholeText().replace("\r\n", "\n").replace('\u00A0', ' '));
            } else {
                builder.words(text.getWholeText());
            }
        } else if (node instanceof Element element) {
            endings.addLast(both(beginStyled(element), begin(element)));
        }
    }

    @Override
    public void tail(Node node, int depth) {
        if (node instanceof Element) {
            endings.removeLast().run();
        }
    }

    private Runnable begin(Element element) {
        return switch (element.normalName()) {
            case "br" -> around(inDataRow ? builder::space : builder::lineBreak, NOTHING);
            case "p" -> block(!isTight(element));
            case "h1", "h2", "h3", "h4", "h5", "h6", "hr", "dl", "figure", "fieldset" -> block(true);
            case "div",
                    "center",
                    "section",
                    "article",
                    "header",
                    "footer",
                    "main",
                    "nav",
                    "aside",
                    "address",
                    "form",
                    "dt",
                    "caption",
                    "figcaption",
                    "details",
                    "summary",
                    "legend",
                    "marquee" -> block(false);
            case "pre", "xmp", "listing", "plaintext", "textarea" -> both(block(true), keepLines());
            case "blockquote" -> both(block(true), indent("> "));
            case "dd" -> both(block(false), indent("  "));
            case "ul", "ol", "menu", "dir" -> list(element);
            case "li" -> item(element);
            case "table" -> table(element);
            case "tr" -> row(element);
            case "td", "th" -> cell();
            case "a" -> link(element);
            case "img" -> picture(element);
            case "button" -> around(builder::space, builder::space);
            case "sup" -> superscript(element);
            case "s", "del", "strike" -> strikethrough(element);
            default -> NOTHING;
        };
    }

    /** Applies an element's style and the class names of mail clients. Returns what to do at the element's end. */
    private Runnable beginStyled(Element element) {
        if (element.attributesSize() == 0) {
            return NOTHING;
        }
        Runnable ending = NOTHING;
        String style = element.attr("style");
        if (style.contains("white-space") && KEEPS_LINES.matcher(style).find()) {
            ending = keepLines();
        }
        if (style.contains("block")
                && !element.nameIs("img")
                && BLOCK.matcher(style).find()) {
            ending = both(ending, block(false));
        }
        if (!element.hasAttr("class") && !element.hasAttr("id")) {
            return ending;
        }
        if (element.hasClass("yahoo_quoted")) { // Yahoo quotes without a blockquote
            ending = both(ending, both(block(true), indent("> ")));
        }
        if (isSignature(element)) {
            int start = builder.length();
            ending = both(ending, () -> {
                if (signatures.size() < MAX_SIGNATURES && builder.length() - start <= MAX_SIGNATURE_LENGTH) {
                    signatures.add(
                            UntrustedTextCleaner.normalize(builder.from(start)).strip());
                }
            });
        }
        return ending;
    }

    /** Gmail, Thunderbird, Proton, Outlook on the web and on phones, and Apple Mail. */
    private static boolean isSignature(Element element) {
        String id = element.id();
        return element.hasClass("gmail_signature")
                || element.hasClass("moz-signature")
                || element.hasClass("protonmail_signature_block")
                || id.equalsIgnoreCase("signature")
                || id.equals("ms-outlook-mobile-signature")
                || id.equals("AppleMailSignature");
    }

    /** Outlook makes a paragraph without margins of each line. */
    private static boolean isTight(Element paragraph) {
        return paragraph.className().contains("Mso")
                || (paragraph.hasAttr("style")
                        && NO_MARGIN.matcher(paragraph.attr("style")).find());
    }

    private Runnable block(boolean spaced) {
        Runnable apart = spaced ? builder::paragraph : builder::line;
        Runnable edge = inDataRow ? builder::space : apart;
        return around(edge, edge);
    }

    private Runnable keepLines() {
        return around(() -> preformatted++, () -> preformatted--);
    }

    private Runnable indent(String margin) {
        builder.indent(margin);
        return builder::outdent;
    }

    private Runnable list(Element list) {
        Runnable edge = block(lists.isEmpty());
        // Gmail and Outlook nest a list in a list, not in its item.
        Element parent = list.parent();
        boolean besideItems = parent != null && (parent.nameIs("ul") || parent.nameIs("ol"));
        lists.addLast(
                new Numbering(list.nameIs("ol"), Objects.requireNonNullElse(Ints.tryParse(list.attr("start")), 1)));
        return both(both(edge, besideItems ? indent("  ") : NOTHING), lists::removeLast);
    }

    private Runnable item(Element item) {
        Runnable edge = block(false);
        Numbering list = lists.peekLast();
        if (list != null && list.ordered) {
            Integer value = Ints.tryParse(item.attr("value"));
            list.next = value == null ? list.next : value;
            builder.item(list.next++ + ". ");
        } else {
            builder.item("- ");
        }
        return both(edge, builder::outdent);
    }

    private Runnable table(Element table) {
        tables.addLast(new Table(HtmlTableClassifier.isLayout(table), HtmlTableClassifier.hasHeadings(table)));
        return both(block(true), tables::removeLast);
    }

    private Runnable row(Element row) {
        Table table = tables.peekLast();
        if (table == null || table.layout() || inDataRow || !HtmlTableClassifier.isDataRow(row, table.headings())) {
            return block(false);
        }
        builder.line();
        inDataRow = true;
        rowStart = builder.length();
        return () -> {
            inDataRow = false;
            builder.line();
        };
    }

    private Runnable cell() {
        if (!inDataRow) {
            return block(true);
        }
        int start = builder.length();
        if (start > rowStart) {
            builder.separator(" | ");
        }
        return () -> {
            // Under headings an empty cell keeps its place, or the rest would slide into the wrong columns.
            if (builder.length() == start && tables.getLast().headings()) {
                builder.words("-");
            }
        };
    }

    private Runnable link(Element link) {
        String href = link.attr("href");
        if (href.length() > MAX_URL_LENGTH || builder.isFull()) {
            return NOTHING;
        }
        String url = UntrustedTextCleaner.line(href.replace("\n", "").replace("\r", ""))
                .replace(" ", "%20");
        if (!FOLLOWABLE.matcher(url).lookingAt()) {
            return NOTHING;
        }
        int start = builder.length();
        int picturesBefore = pictures;
        return () -> {
            int length = builder.length() - start;
            // A link with nothing to click on is not seen, and one picture cut into slices is one link.
            if (length == 0 && (pictures == picturesBefore || (url.equals(lastUrl) && start == lastUrlEnd))) {
                return;
            }
            if (length == 0
                    || length > MAX_URL_LENGTH
                    || !comparable(builder.from(start)).equals(comparable(url))) {
                if (length == 0) {
                    builder.words(" " + url + " ");
                } else {
                    builder.afterLastWord(" (" + url + ")");
                }
            }
            lastUrl = url;
            lastUrlEnd = builder.length();
        };
    }

    /** A label or URL without what people leave out when they write one. */
    private static String comparable(String text) {
        String last = text.strip().toLowerCase(Locale.ROOT);
        last = last.substring(last.lastIndexOf('\n') + 1);
        last = LABEL_EDGES.trimFrom(last);
        Matcher scheme = SCHEME.matcher(last);
        return LABEL_EDGES.trimFrom(last.substring(scheme.lookingAt() ? scheme.end() : 0));
    }

    private Runnable picture(Element picture) {
        pictures++;
        String alt = UntrustedTextCleaner.line(picture.attr("alt"));
        if (!alt.isEmpty()) {
            builder.words("[" + alt + "]");
        }
        return NOTHING;
    }

    /** Marks a numeric superscript, so that 10² does not read as 102. */
    private Runnable superscript(Element element) {
        if (element.firstChild() instanceof TextNode text && Ints.tryParse(text.getWholeText()) != null) {
            builder.words("^");
        }
        return NOTHING;
    }

    /** Marks crossed-out text, so that an old price or date does not read as valid. */
    private Runnable strikethrough(Element element) {
        if (element.firstChild() instanceof TextNode text && !text.isBlank()) {
            return around(() -> builder.words("~~"), () -> builder.words("~~"));
        }
        return NOTHING;
    }

    private static Runnable around(Runnable now, Runnable atTheEnd) {
        now.run();
        return atTheEnd;
    }

    /** Endings run in the reverse order of their beginnings. */
    private static Runnable both(Runnable outer, Runnable inner) {
        if (outer.equals(NOTHING) || inner.equals(NOTHING)) {
            return outer.equals(NOTHING) ? inner : outer;
        }
        return () -> {
            inner.run();
            outer.run();
        };
    }
}
