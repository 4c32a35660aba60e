package org.mailfathom.benchmark;

import static java.util.stream.Collectors.toCollection;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.mailfathom.mail.mime.MailParser;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.platform.search.words.WordStemmer;

/** Makes notes, and searches for them, of the text of some mails. The same number always gives the same note. */
record NoteCorpus(List<Paragraph> paragraphs) {
    private static final int MEDIAN_LENGTH = 600;
    private static final double SPREAD_OF_LENGTHS = 1.2;
    private static final int MAX_LENGTH = 200_000;

    private static final Pattern WORD = Pattern.compile("\\b\\p{Alpha}{3,15}\\b");
    private static final Pattern QUESTION = Pattern.compile("\\p{Upper}[\\p{Alpha}']*(?: [\\p{Alpha}',]+){5,19}\\?");

    record Paragraph(String subject, String text) {}

    record Note(String title, String text, String folder) {}

    static NoteCorpus of(Path folder) throws IOException {
        Corpus mails = Corpus.of(folder, 0);
        List<Paragraph> paragraphs = new ArrayList<>();
        for (int number = 0; number < mails.size(); number++) {
            ParsedMail mail = MailParser.parse(new ByteArrayInputStream(mails.mail(number)));
            String subject =
                    StringUtils.left(String.join(" ", wordsOf(mail.envelope().subject())), 60);
            Splitter.on("\n\n")
                    .trimResults()
                    .omitEmptyStrings()
                    .split(mail.body().ownText())
                    .forEach(text -> paragraphs.add(new Paragraph(subject, text)));
        }
        return new NoteCorpus(paragraphs);
    }

    /** A run of paragraphs, whose length is drawn from a log-normal distribution. */
    Note note(int number) {
        var random = new SplittableRandom(number);
        double length = Math.min(MAX_LENGTH, MEDIAN_LENGTH * Math.exp(SPREAD_OF_LENGTHS * random.nextGaussian()));
        int first = random.nextInt(paragraphs.size());
        var text = new StringBuilder();
        for (int at = first; text.length() < length; at++) {
            text.append(paragraphs.get(at % paragraphs.size()).text()).append("\n\n");
        }
        return new Note(
                (paragraphs.get(first).subject() + " " + number).strip(),
                text.toString(),
                "Area " + random.nextInt(8) + "/Topic " + random.nextInt(12));
    }

    /** Each is two to four words of one paragraph, but no stop word. */
    List<String> keywords(int count, Random random) {
        return Stream.generate(() -> paragraphs.get(random.nextInt(paragraphs.size())))
                .map(paragraph -> wordsOf(paragraph.text().toLowerCase(Locale.ROOT)).stream()
                        .filter(word -> !WordStemmer.isStopWord(word))
                        .distinct()
                        .collect(toCollection(ArrayList::new)))
                .limit(100L * count)
                .filter(words -> words.size() >= 8)
                .limit(count)
                .map(words -> {
                    Collections.shuffle(words, random);
                    return String.join(" ", words.subList(0, 2 + random.nextInt(3)));
                })
                .toList();
    }

    /** The questions of 6 to 20 words that the mails ask, each once. */
    List<String> questions(Random random) {
        List<String> questions = paragraphs.stream()
                .filter(paragraph -> paragraph.text().contains("?"))
                .flatMap(paragraph -> QUESTION.matcher(CharMatcher.whitespace().collapseFrom(paragraph.text(), ' '))
                        .results())
                .map(MatchResult::group)
                .distinct()
                .collect(toCollection(ArrayList::new));
        Collections.shuffle(questions, random);
        return questions;
    }

    private static List<String> wordsOf(String text) {
        return WORD.matcher(text).results().map(MatchResult::group).toList();
    }
}
