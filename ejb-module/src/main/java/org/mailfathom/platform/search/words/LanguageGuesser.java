package org.mailfathom.platform.search.words;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.optimaize.langdetect.DetectedLanguage;
import com.optimaize.langdetect.LanguageDetector;
import com.optimaize.langdetect.LanguageDetectorBuilder;
import com.optimaize.langdetect.ngram.NgramExtractors;
import com.optimaize.langdetect.profiles.LanguageProfileReader;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;
import org.mailfathom.platform.core.Texts;

/** Guesses the language of a few words by their letter sequences, with Optimaize's detector. Its profiles are read at the first guess. */
final class LanguageGuesser {
    private static final int MAX_LENGTH = 200;
    private static final int MAX_GUESSES = 3;

    /** A few words are often taken for a related language, so even an unlikely one counts. */
    private static final double MIN_PROBABILITY = 0.0001;

    /** Words are taken as English, the usual case, unless that is less likely than this. */
    private static final double MAX_ENGLISH_PROBABILITY = 0.01;

    private static final Supplier<LanguageDetector> DETECTOR = Suppliers.memoize(LanguageGuesser::load);

    private LanguageGuesser() {}

    /** The likely languages of a text in Latin letters, or 0 if it may well be English. */
    static int guess(String text) {
        List<DetectedLanguage> likeliestFirst = DETECTOR.get().getProbabilities(Texts.abbreviated(text, MAX_LENGTH));
        int languages = 0;
        for (DetectedLanguage detected : likeliestFirst) {
            Language language =
                    requireNonNull(Language.BY_CODE.get(detected.getLocale().getLanguage()));
            if (language == Language.ENGLISH && detected.getProbability() >= MAX_ENGLISH_PROBABILITY) {
                return 0;
            }
            languages |= Integer.bitCount(languages) < MAX_GUESSES ? language.bit : 0;
        }
        return languages;
    }

    private static LanguageDetector load() {
        var reader = new LanguageProfileReader();
        LanguageDetectorBuilder builder = LanguageDetectorBuilder.create(NgramExtractors.standard())
                // The algorithm for longer texts takes random samples, and a text must always get the same stems.
                .shortTextAlgorithm(Integer.MAX_VALUE)
                .probabilityThreshold(MIN_PROBABILITY);
        for (Language language : Language.in(Language.IN_LATIN)) {
            // Hungarian alone has no profile that was made from short texts.
            String directory = language == Language.HUNGARIAN ? "languages" : "languages.shorttext";
            builder.withProfiles(Uncheck.get(() -> reader.read(directory, List.of(language.code))));
        }
        return builder.build();
    }
}
