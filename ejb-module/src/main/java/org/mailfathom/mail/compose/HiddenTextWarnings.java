package org.mailfathom.mail.compose;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.mime.html.VisibleHtml;
import org.mailfathom.platform.actions.ReviewContent.Warning;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Warns of what a reviewer who reads only the plain text would miss: text that is only in the HTML, hidden or invisible. */
public final class HiddenTextWarnings {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");
    private static final Pattern LINK = Pattern.compile("(?i)https?://\\S+");
    private static final int RUN = 3;
    private static final int MAX_EXAMPLES = 5;

    private HiddenTextWarnings() {}

    public static List<Warning> in(String text, @Nullable String html) {
        List<Warning> warnings = new ArrayList<>();
        Document document = Jsoup.parse(requireNonNullElse(html, ""));
        Set<String> known = new HashSet<>();
        for (int length = 1; length <= RUN && html != null; length++) {
            known.addAll(runs(wordsOf(text), length));
        }
        Set<String> written =
                LINK.matcher(text).results().map(link -> trimmed(link.group())).collect(toSet());
        Stream<String> lines = HtmlLineExtractor.of(document).stream().filter(line -> {
            List<String> words = wordsOf(line);
            return !words.isEmpty() && !known.containsAll(runs(words, Math.min(RUN, words.size())));
        });
        Stream<String> links = Stream.concat(
                        document.select("a[href]").eachAttr("href").stream()
                                .filter(target -> LINK.matcher(target).lookingAt() || target.contains("?")),
                        LINK.matcher(document.text()).results().map(MatchResult::group))
                .filter(target -> !written.contains(trimmed(target)));
        List<String> extra = Stream.concat(lines, links).distinct().toList();
        if (!extra.isEmpty()) {
            warnings.add(new Warning(
                    "Text that is only in the HTML",
                    "Most recipients read the HTML, and it says what the plain text does not: "
                            + extra.stream()
                                    .limit(MAX_EXAMPLES)
                                    .map(line -> "“" + Texts.abbreviated(line, 200) + "”")
                                    .collect(joining(", "))
                            + (extra.size() > MAX_EXAMPLES
                                    ? ", and " + (extra.size() - MAX_EXAMPLES) + " more."
                                    : "")));
        }
        if (html != null && VisibleHtml.hidesTextFromSomebody(html)) {
            warnings.add(
                    new Warning(
                            "Hidden text",
                            "The HTML hides some of its words by their colour or size, so recipients read something else than you do here. Look at its source."));
        }
        if (UntrustedTextCleaner.hasHiddenCharacters(text)
                || UntrustedTextCleaner.hasHiddenCharacters(document.wholeText())) {
            warnings.add(
                    new Warning(
                            "Invisible characters",
                            "It holds characters that show as nothing, and can carry a hidden message. They are marked below."));
        }
        return warnings;
    }

    /** Leaves out links, which plain text spells out and HTML keeps in attributes. They are compared separately. */
    private static List<String> wordsOf(String text) {
        return WORD.matcher(LINK.matcher(Texts.caseless(text)).replaceAll(" "))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static List<String> runs(List<String> words, int length) {
        return IntStream.rangeClosed(length, words.size())
                .mapToObj(end -> String.join(" ", words.subList(end - length, end)))
                .toList();
    }

    private static String trimmed(String link) {
        return CharMatcher.anyOf("/.,;:!?)>]\"'").trimTrailingFrom(link);
    }
}
