package org.mailfathom.platform.search.words;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What the words of one query stand for. It is not thread-safe. */
public final class QueryWords {
    private final WordStemmer english = new WordStemmer();
    private final SetMultimap<String, String> otherSpellings = LinkedHashMultimap.create();
    private final Map<String, WordForms> forms = new HashMap<>();
    private final Predicate<String> mayOccur;

    /** The languages other than English that the query is clearly put in. */
    private final int languages;

    public QueryWords(List<String> typed) {
        this(typed, stem -> true);
    }

    /** Takes the query's words and phrases as they were typed. Their forms leave out each foreign stem that fails the test. */
    public QueryWords(List<String> typed, Predicate<String> mayOccur) {
        this.mayOccur = mayOccur;
        String all = String.join(" ", typed);
        for (var word = new WordTokenizer(all); word.next(); ) {
            if (word.transcribed() instanceof String transcribed) {
                otherSpellings.put(word.folded(), transcribed);
            }
        }
        for (String text : typed) {
            JoinedNumber.inQuery(text).forEach(number -> otherSpellings.putAll(number.digits(), number.terms()));
        }
        var line = new ScoredLine(all, 0);
        languages = line.isClear() && (line.winners & Language.ENGLISH.bit) == 0 ? line.winners : 0;
    }

    /** Of any folded word, such as a correction too. */
    public WordForms formsOf(String word) {
        return forms.computeIfAbsent(word, unused -> WordForms.of(word, otherSpellings.get(word), english, mayOccur));
    }

    /** Whether it is an article, a pronoun or the like: in English, in the language of the query, or in that of its script. */
    public boolean isStopWord(String word) {
        int usual = Language.ENGLISH.bit | Integer.lowestOneBit(Language.writing(word));
        return (LanguageHints.ofFunctionWord(word) & (languages | usual)) != 0;
    }
}
