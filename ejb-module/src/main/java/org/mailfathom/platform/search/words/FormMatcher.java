package org.mailfathom.platform.search.words;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which of a query's words a text's word is a form of, as the index would. It is not thread-safe. */
public final class FormMatcher {
    private static final int MIN_CORE_LENGTH = 3;

    /** An English stem differs from its words only in so many last letters. */
    private static final int MAX_SHORTENED_ENDING = 2;

    /** A stem in a language other than English. Its {@code core} stands unchanged in its words. */
    private record ForeignStem(Language language, String stem, String core, WordForms forms) {
        boolean mayBeOf(String word) {
            return language.hasInnerStems() ? word.contains(core) : word.startsWith(core);
        }
    }

    private final WordStemmer english = new WordStemmer();
    private final Map<String, WordForms> byEnglishStem = new HashMap<>();
    private final List<ForeignStem> foreignStems = new ArrayList<>();
    private final Map<String, String> englishStems = new HashMap<>();
    private final Map<String, Optional<WordForms>> foreignMatches = new HashMap<>();

    public FormMatcher(List<WordForms> sought) {
        for (WordForms forms : sought) {
            for (String tagged : forms.stems()) {
                if (Language.ofTag(tagged) instanceof Language language) {
                    String stem = language.untagged(tagged);
                    coresOf(stem, language)
                            .forEach(core -> foreignStems.add(new ForeignStem(language, stem, core, forms)));
                } else {
                    byEnglishStem.putIfAbsent(tagged, forms);
                }
            }
        }
    }

    /** Each ASCII word that may match begins with one of these, or holds one of the {@link #innerParts}. */
    public Stream<String> beginnings() {
        return Stream.concat(
                byEnglishStem.keySet().stream()
                        .map(stem -> stem.substring(0, Math.max(1, stem.length() - MAX_SHORTENED_ENDING))),
                foreignStems.stream().map(ForeignStem::core));
    }

    /** What a German compound holds, if a part of it matches. */
    public Stream<String> innerParts() {
        return foreignStems.stream()
                .filter(stem ->
                        stem.language() == Language.GERMAN && stem.core().length() >= MIN_CORE_LENGTH)
                .map(ForeignStem::core);
    }

    /** Whether a term is one of the query's own spellings or English stems, as that of a grouped number is. */
    public @Nullable WordForms ofTerm(String term) {
        return byEnglishStem.get(englishStems.computeIfAbsent(term, english::of));
    }

    /** Of the word that the tokenizer is at, which begins at that offset of the text. */
    public @Nullable WordForms of(WordTokenizer tokenizer, String text, int offset) {
        String word = tokenizer.folded();
        if (ofTerm(word) instanceof WordForms forms) {
            return forms;
        }
        if (tokenizer.transcribed() instanceof String transcribed && ofTerm(transcribed) instanceof WordForms forms) {
            return forms;
        }
        Optional<WordForms> match = foreignMatches.get(word);
        if (match == null && !mayMatch(word)) {
            foreignMatches.put(word, Optional.empty());
            return null;
        }
        if ((match != null && match.isEmpty())
                || (tokenizer.isAscii()
                        && ScoredLine.isEnglishAt(text, offset)
                        && LanguageHints.ofSpelling(word) == 0)) {
            return null;
        }
        return foreignMatches.computeIfAbsent(word, this::foreignMatchOf).orElse(null);
    }

    /** Of two folded words with a hyphen between them, which German also writes as one. */
    public @Nullable WordForms ofHyphenated(String first, String second) {
        for (ForeignStem sought : foreignStems) {
            if (sought.language() == Language.GERMAN
                    && sought.stem().length() > first.length()
                    && (first + second).startsWith(sought.core())
                    && LanguageStemmer.of(Language.GERMAN)
                            .stemOf(first + second)
                            .equals(sought.stem())) {
                return sought.forms();
            }
        }
        return null;
    }

    /** A German stem stands whole in its words, though perhaps with ae for ä. Any other may end in a changed letter. */
    private static List<String> coresOf(String stem, Language language) {
        if (language != Language.GERMAN) {
            boolean mayChange = stem.length() > MIN_CORE_LENGTH || (stem.length() > 1 && stem.endsWith("c"));
            return List.of(mayChange ? stem.substring(0, stem.length() - 1) : stem);
        }
        List<String> cores = new ArrayList<>(List.of(stem));
        for (int end = 1; end <= stem.length(); end++) {
            if ("aou".indexOf(stem.charAt(end - 1)) >= 0) {
                cores.add(stem.substring(0, end) + 'e' + stem.substring(end));
            }
        }
        return cores;
    }

    private boolean mayMatch(String word) {
        String plain = Affixes.withoutFinalForms(word);
        for (ForeignStem sought : foreignStems) {
            if (sought.mayBeOf(plain)) {
                return true;
            }
        }
        return false;
    }

    private Optional<WordForms> foreignMatchOf(String word) {
        String plain = Affixes.withoutFinalForms(word);
        return foreignStems.stream()
                .filter(sought -> sought.mayBeOf(plain)
                        && LanguageStemmer.of(sought.language()).ofText(word).contains(sought.stem()))
                .map(ForeignStem::forms)
                .findFirst();
    }
}
