package org.mailfathom.mime;

import java.util.Iterator;
import java.util.function.Consumer;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.jsoup.parser.StreamParser;

/** An HTML part, parsed within the limits, that holds only what a person would see. */
record VisibleHtml(Document document, boolean hiddenRemoved) {

    static VisibleHtml parse(String markup, Consumer<Limitation> limitations) {
        Document document;
        try (var parser = new StreamParser(Parser.htmlParser().setMaxDepth(Limits.HTML_DEPTH))) {
            String kept = firstTags(markup);
            parser.parse(kept, "");
            document = parser.document();
            // Counted as they are made: mending misnested tags clones them, so that few tags can make many nodes.
            long nodes = 0;
            Iterator<Element> elements = parser.iterator();
            while (nodes <= Limits.HTML_NODES && elements.hasNext()) {
                nodes += 1 + elements.next().attributesSize();
            }
            if (nodes > Limits.HTML_NODES || kept.length() < markup.length()) {
                limitations.accept(Limitation.TOO_COMPLEX);
            }
        } catch (RuntimeException e) {
            limitations.accept(Limitation.DAMAGED);
            document = Document.createShell("");
        }
        return new VisibleHtml(document, HiddenContent.remove(document, limitations));
    }

    /** Attributes count too, for elements that stay open to the end are not reported until then. */
    private static String firstTags(String markup) {
        int tags = 0;
        int attributes = 0;
        boolean inTag = false;
        for (int at = 1; at < markup.length(); at++) {
            char before = markup.charAt(at - 1);
            char c = markup.charAt(at);
            if (before == '<' && (Character.isLetter(c) || c == '!' || c == '?' || c == '/')) {
                inTag = true;
                if (++tags > Limits.HTML_TAGS || attributes > 2 * Limits.HTML_NODES) {
                    return markup.substring(0, at - 1);
                }
            } else if (c == '>') {
                inTag = false;
            } else if (inTag && before <= ' ' && c > ' ') {
                attributes++;
            }
        }
        return markup;
    }
}
