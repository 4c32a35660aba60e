package org.mailfathom.mail.mime.html;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Runnables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Writes a document as text that keeps its links, lists, tables and quotes. */
public final class HtmlToTextConverter implements NodeFilter {
    private static final Runnable NOTHING = Runnables.doNothing();
    private static final Splitter LINES = Splitter.on('\n').trimResults().omitEmptyStrings();
    private static final int MAX_SIGNATURES = 10;
    private static final int MAX_SIGNATURE_LENGTH = 4_000;
    private static final int MAX_REPEATED_LENGTH = 80;

    private final VisibleHtml html;
    private final DataRows dataRows;

    /** What to do at the end of each open element. */
    private final Deque<Runnable> endings = new ArrayDeque<>();

    private final Deque<ListNumbering> lists = new ArrayDeque<>();
    private final ListNumbering looseItems = new ListNumbering();
    private final List<String> signatures = new ArrayList<>();

    /** The text of each cell that has been written, for the other rows and columns that it spans. */
    private final Map<Element, String> cellTexts = new HashMap<>();

    /** Each cell of a row of data has its own, whose lines are then joined. */
    private PlainTextLineBuilder builder = new PlainTextLineBuilder();

    private boolean inDataCell;
    private boolean keepsLines;
    private int pictures;
    private String lastUrl = "";
    private int lastUrlEnd;

    /** {@code signatures} are the passages that the sender's client marked as a signature. */
    public record Result(String text, List<String> signatures) {}

    private HtmlToTextConverter(VisibleHtml html) {
        this.html = html;
        dataRows = new DataRows(html::box, html.budget());
    }

    public static Result convert(VisibleHtml html) {
        var converter = new HtmlToTextConverter(html);
        converter.traverse(html.document());
        return new Result(converter.builder.from(0), converter.signatures);
    }

    @Override
    public FilterResult head(Node node, int depth) {
        if (node instanceof TextNode text) {
            if (keepsLines) {
                builder.verbatim(text.getWholeText().replace("\r\n", "\n").replace('\u00A0', ' '));
            } else {
                builder.words(text.getWholeText());
            }
        } else if (node instanceof Element element) {
            Box box = html.box(element);
            // The cell that a traversal begins at is being written for its row.
            DataRows.Row row = box.display() == Display.CELL && depth > 0 ? dataRows.of(element) : null;
            if (row != null) {
                if (element.equals(row.first())) {
                    row(row, box);
                }
                return FilterResult.SKIP_ENTIRELY;
            }
            if (box.has(Box.Trait.WORD_MARKER)) {
                builder.words(ListNumbering.wordMarker(element.text()));
                return FilterResult.SKIP_ENTIRELY;
            }
            endings.addLast(both(
                    both(beginBox(element, box), beginMarked(element)),
                    both(beginTag(element, box), beginStyle(element, box))));
        }
        return FilterResult.CONTINUE;
    }

    @Override
    public FilterResult tail(Node node, int depth) {
        if (node instanceof Element) {
            endings.removeLast().run();
        }
        return FilterResult.CONTINUE;
    }

    /** Parts the element's words from those around it. Like each of its kind, it returns what to do at the end. */
    private Runnable beginBox(Element element, Box box) {
        if (element.nameIs("br") || element.nameIs("img")) {
            return NOTHING;
        }
        if (box.display().isInline()) {
            if (box.has(Box.Trait.GAP_BEFORE)) {
                builder.gap();
            }
            return box.has(Box.Trait.GAP_AFTER) ? builder::gap : NOTHING;
        }
        Runnable edge = block(
                switch (element.normalName()) {
                    // Outlook makes a paragraph without margins of each line.
                    case "p" ->
                        !box.has(Box.Trait.NO_MARGIN)
                                && !element.className().contains("Mso")
                                && box.wordListLevel() == 0;
                    case "ul", "ol", "menu", "dir" -> lists.isEmpty();
                    case "h1",
                            "h2",
                            "h3",
                            "h4",
                            "h5",
                            "h6",
                            "hr",
                            "dl",
                            "figure",
                            "fieldset",
                            "table",
                            "td",
                            "th",
                            "blockquote",
                            "pre",
                            "xmp",
                            "listing",
                            "plaintext",
                            "textarea" -> true;
                    default -> false;
                });
        if (box.display() == Display.LIST_ITEM) {
            builder.item(requireNonNullElse(lists.peekLast(), looseItems).marker(element, box));
            return both(edge, builder::outdent);
        }
        return box.wordListLevel() > 1 ? both(edge, indent("  ".repeat(box.wordListLevel() - 1))) : edge;
    }

    private Runnable beginTag(Element element, Box box) {
        return switch (element.normalName()) {
            case "br" -> around(builder::lineBreak, NOTHING);
            case "pre", "xmp", "listing", "plaintext", "textarea" -> keepLines(true);
            case "blockquote" -> both(block(true), indent("> "));
            case "dd" -> box.display().isInline() ? around(builder::gap, NOTHING) : indent("  ");
            case "ul", "ol", "menu", "dir" -> list(element);
            case "table" -> around(() -> moveFooterDown(element), NOTHING);
            case "a" -> link(element);
            case "img" -> picture(element);
            case "button", "input", "select", "text" -> around(builder::space, builder::space);
            case "rt" -> around(() -> builder.words("("), () -> builder.words(")"));
            case "sup" -> superscript(element);
            case "s", "del", "strike" -> box.has(Box.Trait.STRUCK) ? NOTHING : strikethrough(element);
            default ->
                box.listStyle().isEmpty()
                                || box.display() == Display.LIST_ITEM
                                || !lists.isEmpty()
                                || !element.nameIs("div")
                        ? NOTHING
                        : list(element);
        };
    }

    private Runnable beginStyle(Element element, Box box) {
        if (box.traits().isEmpty()) {
            return NOTHING;
        }
        boolean keeps = box.has(Box.Trait.KEEPS_LINES);
        return both(
                keeps || box.has(Box.Trait.JOINS_LINES) ? keepLines(keeps) : NOTHING,
                box.has(Box.Trait.STRUCK) ? strikethrough(element) : NOTHING);
    }

    /** Applies the class names and ids by which mail clients mark their quotes and signatures. */
    private Runnable beginMarked(Element element) {
        if (element.attributesSize() == 0 || (!element.hasAttr("class") && !element.hasAttr("id"))) {
            return NOTHING;
        }
        Runnable ending = NOTHING;
        if (element.hasClass("yahoo_quoted")) { // Yahoo quotes without a blockquote
            ending = both(block(true), indent("> "));
        }
        if (isSignature(element)) {
            int start = builder.length();
            ending = both(ending, () -> {
                if (signatures.size() < MAX_SIGNATURES && builder.length() - start <= MAX_SIGNATURE_LENGTH) {
                    String signature = UntrustedTextCleaner.normalize(builder.from(start));
                    signatures.add(inDataCell ? oneLine(signature) : signature.strip());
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

    private Runnable block(boolean spaced) {
        Runnable edge = spaced ? builder::paragraph : builder::line;
        return around(edge, edge);
    }

    private Runnable keepLines(boolean keep) {
        boolean before = keepsLines;
        keepsLines = keep;
        return () -> keepsLines = before;
    }

    private Runnable indent(String margin) {
        builder.indent(margin);
        return builder::outdent;
    }

    private Runnable list(Element list) {
        // Gmail and Outlook nest a list in a list, not in its item.
        Element parent = list.parent();
        boolean besideItems = parent != null && (parent.nameIs("ul") || parent.nameIs("ol"));
        lists.addLast(new ListNumbering(list, html::box));
        return both(besideItems ? indent("  ") : NOTHING, lists::removeLast);
    }

    /** HTML 4 put a table's footer before its body, and it is drawn last wherever it stands. */
    private static void moveFooterDown(Element table) {
        for (Element part = table.firstElementChild(); part != null; part = part.nextElementSibling()) {
            if (part.nameIs("tfoot")) {
                table.appendChild(part);
                return;
            }
        }
    }

    private void row(DataRows.Row row, Box box) {
        if (builder.isFull()) {
            return;
        }
        // Only the outermost table has bars, so that they can be counted.
        boolean piecesOfALine = box.has(Box.Trait.FLEX_ITEM) && !row.aligned();
        var line = new StringJoiner(piecesOfALine ? " " : inDataCell ? ", " : " | ");
        boolean aligned = row.aligned() && !inDataCell;
        for (TableGrid.Cell cell : row.columns()) {
            String text = cell == null ? "" : textOf(cell);
            if (aligned) {
                line.add(text.isEmpty() ? "-" : text.replace("|", "\\|"));
            } else if (!text.isEmpty()) {
                line.add(text);
            }
        }
        builder.line();
        builder.words(line.toString());
        builder.line();
    }

    private String textOf(TableGrid.Cell cell) {
        String written = cellTexts.get(cell.element());
        if (written != null) {
            return cell.content().hasText() ? Texts.abbreviated(written, MAX_REPEATED_LENGTH) : "";
        }
        PlainTextLineBuilder outer = builder;
        boolean wasInDataCell = inDataCell;
        builder = new PlainTextLineBuilder();
        inDataCell = true;
        lastUrlEnd = -1;
        traverse(cell.element());
        String text = oneLine(builder.from(0));
        builder = outer;
        inDataCell = wasInDataCell;
        lastUrlEnd = -1;
        // It may be a tick, which must not read as an empty cell.
        written =
                text.isEmpty() && cell.content().hasPicture() && !cell.content().isFilled() ? "[picture]" : text;
        cellTexts.put(cell.element(), written);
        return written;
    }

    private static String oneLine(String lines) {
        return lines.indexOf('\n') < 0 ? lines : String.join(" ", LINES.split(lines));
    }

    private Runnable link(Element link) {
        String url = LinkTargets.urlOf(link.attr("href"));
        if (url.isEmpty() || builder.isFull()) {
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
            if (length == 0 || length > LinkTargets.MAX_LENGTH || !LinkTargets.isSpelledOut(url, builder.from(start))) {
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

    private Runnable picture(Element picture) {
        pictures++;
        String alt = picture.attr("alt").isEmpty() ? "" : UntrustedTextCleaner.line(picture.attr("alt"));
        if (alt.isEmpty()) {
            builder.gap();
        } else {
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
