package org.mailfathom.platform.search.words;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.ar.ArabicStemFilter;
import org.apache.lucene.analysis.bg.BulgarianStemFilter;
import org.apache.lucene.analysis.core.KeywordTokenizer;
import org.apache.lucene.analysis.cz.CzechStemFilter;
import org.apache.lucene.analysis.de.GermanNormalizationFilter;
import org.apache.lucene.analysis.el.GreekStemFilter;
import org.apache.lucene.analysis.fa.PersianStemFilter;
import org.apache.lucene.analysis.hi.HindiNormalizationFilter;
import org.apache.lucene.analysis.hi.HindiStemFilter;
import org.apache.lucene.analysis.hu.HungarianLightStemFilter;
import org.apache.lucene.analysis.snowball.SnowballFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.tartarus.snowball.ext.DanishStemmer;
import org.tartarus.snowball.ext.DutchStemmer;
import org.tartarus.snowball.ext.FinnishStemmer;
import org.tartarus.snowball.ext.FrenchStemmer;
import org.tartarus.snowball.ext.GermanStemmer;
import org.tartarus.snowball.ext.ItalianStemmer;
import org.tartarus.snowball.ext.NorwegianStemmer;
import org.tartarus.snowball.ext.PortugueseStemmer;
import org.tartarus.snowball.ext.RomanianStemmer;
import org.tartarus.snowball.ext.RussianStemmer;
import org.tartarus.snowball.ext.SpanishStemmer;
import org.tartarus.snowball.ext.SwedishStemmer;

/**
 * Stems the words of one language other than English, with Lucene's filter for it. It is given folded words, so that a
 * query with no accents has the same stems as a text with them. Where a filter needs an accent, that is put back first.
 */
final class LanguageStemmer {
    /** A shorter stem would join words that have nothing in common. */
    private static final int MIN_STEM_LENGTH = 3;

    /** It comes and goes with the ending: звонок and звонка, посылок and посылка. */
    private static final Pattern FLEETING_VOWEL = Pattern.compile("(?<=..[^аеиоуыэюя])[ое](?=[кц]$)");

    private static final Map<Language, LanguageStemmer> MADE = new ConcurrentHashMap<>();

    private final Language language;
    private final UnaryOperator<String> preparation;
    private final Tokenizer input = new KeywordTokenizer();
    private final TokenStream output;
    private final CharTermAttribute term;

    private LanguageStemmer(Language language) {
        this.language = language;
        this.preparation = preparationFor(language);
        this.output = filterFor(language, input);
        this.term = output.addAttribute(CharTermAttribute.class);
    }

    static LanguageStemmer of(Language language) {
        return MADE.computeIfAbsent(language, LanguageStemmer::new);
    }

    /** The stems under which a text's word is found: its own, and those of the words within it. */
    List<String> ofText(String word) {
        return stemsOf(
                switch (language) {
                    case GERMAN -> GermanCompounds.wordsIn(word);
                    case HEBREW -> Affixes.HEBREW.readingsOfText(word);
                    case ARABIC -> Affixes.ARABIC.readingsOfText(word);
                    case TURKISH -> Affixes.TURKISH.readingsOfText(word);
                    default -> List.of(word);
                });
    }

    /** The stems that a query's word looks for. */
    List<String> ofQuery(String word) {
        return switch (language) {
            case HEBREW -> stemsOf(Affixes.HEBREW.readingsOfQuery(word));
            case ARABIC -> stemsOf(Affixes.ARABIC.readingsOfQuery(word));
            case TURKISH -> stemsOf(Affixes.TURKISH.readingsOfQuery(word));
            default -> List.of(stemOf(word));
        };
    }

    private List<String> stemsOf(List<String> words) {
        return words.stream().map(this::stemOf).distinct().toList();
    }

    String stemOf(String word) {
        // These filters leave one ending where a word has two.
        int rounds = switch (language) {
            case SWEDISH, FINNISH, HUNGARIAN, RUSSIAN, GREEK -> 2;
            default -> 1;
        };
        String stem = word;
        for (int round = 0; round < rounds && stem.length() > MIN_STEM_LENGTH; round++) {
            String shorter = shortened(stem);
            if (shorter.equals(stem) || shorter.length() < MIN_STEM_LENGTH + Math.min(round, 1)) {
                break;
            }
            stem = shorter;
        }
        return switch (language) {
            // The last letter changes before some endings: kitap and kitabı, envoyé and envoie, luz and luces.
            case TURKISH -> withLastLetter(stem, "bdg", "ptk");
            case FRENCH -> withLastLetter(stem, "y", "i");
            case SPANISH -> withLastLetter(stem, "z", "c");
            case RUSSIAN -> FLEETING_VOWEL.matcher(stem).replaceFirst("");
            default -> stem;
        };
    }

    private String shortened(String word) {
        String stem = filtered(preparation.apply(word));
        return CharMatcher.ascii().matchesAllOf(stem) ? stem : WordTokenizer.fold(stem);
    }

    private synchronized String filtered(String word) {
        input.setReader(new StringReader(word));
        try (output) {
            output.reset();
            String stem = output.incrementToken() ? term.toString() : word;
            output.end();
            return stem;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String withLastLetter(String stem, String letters, String replacements) {
        int last = letters.indexOf(stem.charAt(stem.length() - 1));
        return last < 0 ? stem : stem.substring(0, stem.length() - 1) + replacements.charAt(last);
    }

    private static TokenStream filterFor(Language language, TokenStream word) {
        return switch (language) {
            case ENGLISH -> throw new IllegalArgumentException("WordStemmer stems English");
            case GERMAN -> new SnowballFilter(new GermanNormalizationFilter(word), new GermanStemmer());
            case FRENCH -> new SnowballFilter(word, new FrenchStemmer());
            case SPANISH -> new SnowballFilter(word, new SpanishStemmer());
            case PORTUGUESE -> new SnowballFilter(word, new PortugueseStemmer());
            case ITALIAN -> new SnowballFilter(word, new ItalianStemmer());
            case DUTCH -> new SnowballFilter(word, new DutchStemmer());
            case SWEDISH -> new SnowballFilter(word, new SwedishStemmer());
            case DANISH -> new SnowballFilter(word, new DanishStemmer());
            case NORWEGIAN -> new SnowballFilter(word, new NorwegianStemmer());
            case FINNISH -> new SnowballFilter(word, new FinnishStemmer());

            case HUNGARIAN -> new HungarianLightStemFilter(word);
            case CZECH -> new CzechStemFilter(word);
            case ROMANIAN -> new SnowballFilter(word, new RomanianStemmer());
            case RUSSIAN -> new SnowballFilter(word, new RussianStemmer());
            case BULGARIAN -> new BulgarianStemFilter(word);
            case ARABIC -> new ArabicStemFilter(word);
            case PERSIAN -> new PersianStemFilter(word);
            case GREEK -> new GreekStemFilter(word);
            case HINDI -> new HindiStemFilter(new HindiNormalizationFilter(word));
            // Affixes does it all.
            case HEBREW, TURKISH -> word;
        };
    }

    private static UnaryOperator<String> preparationFor(Language language) {
        return switch (language) {
            case GERMAN -> endings("erinnen", "erin");
            case FRENCH -> endings("ee", "ée", "ees", "ées", "ie", "ié", "ies", "iés", "travaux", "travail");
            case SPANISH -> endings("cion", "ción", "eses", "es", "eres", "er", "ares", "ar");
            case PORTUGUESE -> endings("oes", "ao", "aes", "ao", "ais", "al", "eis", "el", "ns", "m");
            case SWEDISH -> endings("an", "a");
            case CZECH -> endings("ach", "ách", "am", "ám", "um", "ům");
            // The first two are Ukrainian endings, which is stemmed as Russian.
            case RUSSIAN ->
                endings(
                        "ів", "ов", "і", "и", "пись", "писи", "писем", "письма", "ыи", "ый", "ои", "ой", "еи", "ей",
                        "аи", "ай", "уи", "уй", "ии", "ий");
            case GREEK -> endings("ια", "ιο", "ιου", "ιο", "ιων", "ιο");
            default -> UnaryOperator.identity();
        };
    }

    /** Takes pairs of an ending and what to write for it. */
    private static UnaryOperator<String> endings(String... pairs) {
        return word -> {
            for (int at = 0; at < pairs.length; at += 2) {
                if (word.endsWith(pairs[at])) {
                    return word.substring(0, word.length() - pairs[at].length()) + pairs[at + 1];
                }
            }
            return word;
        };
    }
}
