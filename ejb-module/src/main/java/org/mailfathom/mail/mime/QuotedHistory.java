package org.mailfathom.mail.mime;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds what is new in a mail's folded history, by comparing it with mail that the reader has had. It compares runs of
 * three words, so that an answer counts as new even if each of its words is in the question. Time and memory are linear.
 */
public final class QuotedHistory {
    /** A longer history is not compared, and so counts as new. */
    static final int MAX_LENGTH = 500_000;

    private static final int RUN_LENGTH = 3;

    /** This many lines above new words are shown with them, since they hold the question. */
    private static final int CONTEXT_LINES = 3;

    /** How often a word, or a run of words, occurs. */
    private static final class Occurrences {
        private int inHistory;
        private int inCurrentMail;
        private int mostInOneMail;
    }

    /** A run at one place of a quoted mail, from one of its words to another. */
    private record Run(int firstWord, int lastWord, Occurrences occurrences) {}

    private record Word(int hash, int line, Occurrences occurrences) {}

    private record Quote(QuotedMail mail, List<Word> words, List<Run> runs) {}

    private final MailBody body;
    private final List<Quote> quotes = new ArrayList<>();
    private final Map<Long, Occurrences> byWords = new HashMap<>();

    public QuotedHistory(MailBody body) {
        this.body = body;
        for (MailBody.Span span : body.folded()) {
            if (!span.signature() && span.end() - span.start() <= MAX_LENGTH) {
                QuotedMail.in(body.text(), span).forEach(mail -> quotes.add(read(mail)));
            }
        }
    }

    /** Takes note of the text of a mail that the reader has had. */
    public void compareWith(String text) {
        List<Occurrences> met = new ArrayList<>();
        int[] last = new int[RUN_LENGTH];
        ComparableWords.forEach(text, word -> {
            System.arraycopy(last, 0, last, 1, RUN_LENGTH - 1);
            last[0] = word;
            long key = 0;
            for (int earlier : last) {
                key = keyOf(key, earlier);
                if (byWords.get(key) instanceof Occurrences run && run.inCurrentMail++ == 0) {
                    met.add(run);
                }
            }
        });
        for (Occurrences run : met) {
            run.mostInOneMail = Math.max(run.mostInOneMail, run.inCurrentMail);
            run.inCurrentMail = 0;
        }
    }

    /** Whether comparing with more mail could fold more. */
    public boolean hasNewWords() {
        return quotes.stream().anyMatch(quote -> !newLinesOf(quote).isEmpty());
    }

    public int wordCount() {
        return quotes.stream().mapToInt(quote -> quote.words().size()).sum();
    }

    /** How many of its words are from this text. It forgets all that it was compared with before. */
    public int wordsQuotedFrom(String text) {
        byWords.values().forEach(run -> run.mostInOneMail = 0);
        compareWith(text);
        return quotes.stream()
                .mapToInt(quote -> knownWordsOf(quote).cardinality())
                .sum();
    }

    /**
     * The body with its new words unfolded.
     *
     * @param trustedAuthors the reader's addresses, if none of the reader's own mail could be compared. What is quoted
     *     from them with quote marks stays folded, unless it looks answered
     */
    public MailBody unfolded(Set<String> trustedAuthors, @Nullable HeaderAddress sender) {
        List<MailBody.Span> folded = new ArrayList<>(
                body.folded().stream().filter(MailBody.Span::signature).toList());
        for (Quote quote : quotes) {
            QuotedMail mail = quote.mail();
            BitSet news = newLinesOf(quote);
            if (news.isEmpty() || (mail.isAllBy(trustedAuthors) && !mail.mayHoldAnswersOf(sender))) {
                int start = mail.heading().isEmpty()
                        ? mail.offsetOf(0)
                        : mail.heading().getFirst().start();
                folded.add(new MailBody.Span(start, mail.end(), false));
            } else {
                fold(mail, 0, contextStart(mail, news.nextSetBit(0)), folded);
                fold(mail, news.length(), mail.lines().size(), folded);
            }
        }
        folded.sort(Comparator.comparingInt(MailBody.Span::start));
        return new MailBody(body.text(), folded, body.hiddenTextRemoved());
    }

    private static void fold(QuotedMail mail, int from, int to, List<MailBody.Span> folded) {
        if (mail.lines().subList(from, to).stream().anyMatch(QuotedMail::hasWords)) {
            folded.add(new MailBody.Span(mail.offsetOf(from), mail.offsetOf(to), false));
        }
    }

    private static int contextStart(QuotedMail mail, int firstNewLine) {
        int start = firstNewLine;
        for (int shown = 0; start > 0 && shown < CONTEXT_LINES; start--) {
            shown += QuotedMail.hasWords(mail.lines().get(start - 1)) ? 1 : 0;
        }
        return start;
    }

    /** Notices are left out, since a gateway adds them to the copy that is quoted and not to the one in Sent. */
    private Quote read(QuotedMail mail) {
        var quote = new Quote(mail, new ArrayList<>(), new ArrayList<>());

        int passageStart = 0;
        boolean noticeGoesOn = false;
        for (int line = 0; line < mail.lines().size(); line++) {
            String text = mail.lines().get(line).unquoted();
            if (noticeGoesOn || SignatureWording.isNotice(text)) {
                addRuns(quote, passageStart);
                passageStart = quote.words().size();
                noticeGoesOn = SignatureWording.isWrapped(text);
            } else {
                addWords(quote, text, line);
            }
        }
        addRuns(quote, passageStart);
        return quote;
    }

    private void addWords(Quote quote, String text, int line) {
        ComparableWords.forEach(text, hash -> {
            Occurrences occurrences = occurrencesOf(keyOf(0, hash));
            occurrences.inHistory++;
            quote.words().add(new Word(hash, line, occurrences));
        });
    }

    private Occurrences occurrencesOf(long key) {
        return byWords.computeIfAbsent(key, unused -> new Occurrences());
    }

    /** A passage of one or two words is one shorter run. */
    private void addRuns(Quote quote, int from) {
        List<Word> words = quote.words();
        int length = Math.min(RUN_LENGTH, words.size() - from);
        for (int first = from; length > 0 && first + length <= words.size(); first++) {
            long key = 0;
            for (int at = first + length - 1; at >= first; at--) {
                key = keyOf(key, words.get(at).hash());
            }
            quote.runs().add(new Run(first, first + length - 1, occurrencesOf(key)));
        }
    }

    /** A run's key is made from its last word backwards. */
    private static long keyOf(long laterWords, int word) {
        return (laterWords + word) * 0x9E3779B97F4A7C15L;
    }

    private static BitSet knownWordsOf(Quote quote) {
        var known = new BitSet();
        for (Run run : quote.runs()) {
            if (run.occurrences().mostInOneMail > 0) {
                known.set(run.firstWord(), run.lastWord() + 1);
            }
        }
        return known;
    }

    /**
     * A run that is in no mail has a new word, or lies across a cut. A word of it is new if it is in no known run, or if
     * it occurs more often than it did, as when an answer copies words of its question.
     */
    private static BitSet newLinesOf(Quote quote) {
        var lines = new BitSet();
        BitSet known = knownWordsOf(quote);
        // Of a mail that the reader lacks, even what looks like a notice may be its author's words.
        if (known.isEmpty() && quote.mail().lines().stream().anyMatch(QuotedMail::hasWords)) {
            lines.set(0, quote.mail().lines().size());
        }
        for (Run run : quote.runs()) {
            for (int at = run.firstWord(); run.occurrences().mostInOneMail == 0 && at <= run.lastWord(); at++) {
                Word word = quote.words().get(at);
                if (!known.get(at) || word.occurrences().inHistory > word.occurrences().mostInOneMail) {
                    lines.set(word.line());
                }
            }
        }
        return lines;
    }
}
