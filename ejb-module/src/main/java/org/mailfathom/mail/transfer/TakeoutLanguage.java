package org.mailfathom.mail.transfer;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.WordTable;

/** Gmail's system labels in one language, from {@code takeout-labels.txt}. */
final class TakeoutLanguage {
    /** What a system label says. */
    enum Meaning {
        INBOX,
        SENT,
        DRAFTS,
        SPAM,
        TRASH,
        UNREAD,
        OPENED,
        STARRED,
        ARCHIVED,
        IMPORTANT,
        CATEGORY
    }

    private static final List<TakeoutLanguage> ALL =
            WordTable.rowsOf(TakeoutLanguage.class, "takeout-labels.txt").stream()
                    .map(TakeoutLanguage::new)
                    .toList();

    static final TakeoutLanguage ENGLISH = ALL.getFirst();

    /** Few people would give a label of their own such a name, so these say more about the language. */
    private static final Set<Meaning> TELLING =
            EnumSet.of(Meaning.INBOX, Meaning.SENT, Meaning.UNREAD, Meaning.OPENED, Meaning.ARCHIVED, Meaning.CATEGORY);

    private final Map<String, Meaning> meanings = new HashMap<>();
    private final Pattern category;

    private TakeoutLanguage(ListMultimap<String, String> words) {
        for (Meaning meaning : EnumSet.complementOf(EnumSet.of(Meaning.CATEGORY))) {
            words.get(Texts.word(meaning)).forEach(word -> meanings.put(WordTable.folded(word), meaning));
        }
        String word = words.get("category").stream().map(WordTable::folded).collect(joining("|", "(?:", ")"));
        // Turkish and East Asian languages put the word last.
        boolean last = words.get("language").getFirst().matches("tr|ja|ko|zh.*");
        category = Pattern.compile(word + "[ :_]+.+" + (last ? "|.+[ \"”」]" + word : ""));
    }

    /** The language that explains most of a file's labels, each counted as often as it occurs. */
    static TakeoutLanguage of(Multiset<String> labels) {
        return Collections.max(
                ALL,
                Comparator.comparingLong(language -> labels.entrySet().stream()
                        .mapToLong(label -> (long) label.getCount()
                                * language.meaningOf(label.getElement())
                                        .map(meaning -> TELLING.contains(meaning) ? 2 : 1)
                                        .orElse(0))
                        .sum()));
    }

    static boolean anyKnows(String label) {
        String folded = WordTable.folded(label);
        return ALL.stream().anyMatch(language -> language.lookUp(folded).isPresent());
    }

    /**
     * The language of one mail in a file of this language. Files can be joined, so another one is taken if it explains
     * all that this one does and more, and at least two labels.
     */
    TakeoutLanguage ofMail(List<String> labels) {
        List<String> folded = labels.stream().map(WordTable::folded).toList();
        TakeoutLanguage best = this;
        List<String> explained = explainedAmong(folded);
        for (TakeoutLanguage other : ALL) {
            List<String> byOther = other.explainedAmong(folded);
            if (byOther.size() > Math.max(1, explained.size()) && byOther.containsAll(explained)) {
                best = other;
                explained = byOther;
            }
        }
        return best;
    }

    Optional<Meaning> meaningOf(String label) {
        return lookUp(WordTable.folded(label));
    }

    private List<String> explainedAmong(List<String> folded) {
        return folded.stream().filter(label -> lookUp(label).isPresent()).toList();
    }

    private Optional<Meaning> lookUp(String folded) {
        return Optional.ofNullable(meanings.get(folded))
                .or(() -> Optional.of(Meaning.CATEGORY)
                        .filter(unused -> category.matcher(folded).matches()));
    }
}
