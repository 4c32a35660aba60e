package org.mailfathom.platform.console;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Longs;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.actions.ReviewContent;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.markdown.TextDiff;

/**
 * One passage as the review page shows it.
 *
 * @param inertHtml the one value that the template does not escape
 * @param hiddenWords the first words of the source that its rendering does not show
 */
record ReviewPassage(
        String heading,
        List<ReviewContent.Fact> facts,
        String content,
        @Nullable String inertHtml,
        @Nullable String hiddenWords,
        @Nullable TextDiff diff) {
    private static final int MAX_HIDDEN_CHARS = 200;

    /** Many writers number every item of a list 1, which hides nothing. */
    private static final Pattern WORD = Pattern.compile("(?m)^[ \\t>]*+1[.)] |([^\\s\\p{Punct}]++)");

    static ReviewPassage of(ReviewContent.Passage passage, Map<String, String> pictures) {
        String content = passage.content();
        String html = switch (passage.format()) {
            case HTML -> UntrustedContentSanitizer.html(content, pictures);
            case MARKDOWN -> UntrustedContentSanitizer.markdown(content);
            case TEXT, CONTEXT, DIFF -> null;
        };
        return new ReviewPassage(
                passage.heading(),
                passage.facts(),
                content,
                html,
                html != null && passage.format() == ReviewContent.Format.MARKDOWN
                        ? wordsMissingFrom(html, content)
                        : null,
                passage.format() == ReviewContent.Format.DIFF ? TextDiff.between(passage.replaced(), content) : null);
    }

    /** Such as a link's title, a footnote that nothing refers to, or a cell beyond its table's width. */
    private static @Nullable String wordsMissingFrom(String html, String source) {
        Multiset<String> shown = HashMultiset.create();
        Document page = Jsoup.parseBodyFragment(html);
        page.nodeStream(TextNode.class)
                .forEach(node -> wordsOf(node.getWholeText()).forEach(shown::add));
        // The browser draws a list's numbers, which are in no text.
        for (Element list : page.select("ol")) {
            long first = requireNonNullElse(Longs.tryParse(list.attr("start")), 1L);
            LongStream.range(first, first + list.childrenSize()).forEach(number -> shown.add(String.valueOf(number)));
        }
        var missing = new StringJoiner(" ");
        for (String word : wordsOf(UntrustedContentSanitizer.text(source))) {
            if (!shown.remove(word)) {
                missing.add(word);
            }
        }
        return missing.length() == 0 ? null : Texts.abbreviated(missing.toString(), MAX_HIDDEN_CHARS);
    }

    private static List<String> wordsOf(String text) {
        return WORD.matcher(text)
                .results()
                .map(found -> found.group(1))
                .filter(Objects::nonNull)
                .toList();
    }
}
