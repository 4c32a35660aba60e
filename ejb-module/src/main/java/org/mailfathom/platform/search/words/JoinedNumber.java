package org.mailfathom.platform.search.words;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.search.words.NumberScanner.Block;

/**
 * A number that stands in groups, such as an IBAN or a phone number, and the terms that it has however it is grouped. The
 * index holds them as further words in the number's place.
 */
public record JoinedNumber(int start, int end, List<String> terms) {
    private static final int MIN_LENGTH = 6;

    /** Of a number in thousands, such as 1,250. */
    private static final int MIN_AMOUNT_LENGTH = 4;

    /** Of the start or the end of a run, which may be a number beside another one. */
    private static final int MIN_PARTIAL_LENGTH = 8;

    /** The longest IBAN. */
    private static final int MAX_LENGTH = 34;

    /** A longer run is a row of figures. */
    private static final int MAX_BLOCKS = 16;

    /** A number that follows an international phone number begins no sooner. */
    private static final int MIN_PHONE_LENGTH = 10;

    private static final Pattern NORTH_AMERICAN = Pattern.compile("1\\D{1,2}\\d{3}\\D{1,2}\\d{3}\\D\\d{4}");

    public static List<JoinedNumber> inText(String text) {
        List<JoinedNumber> found = new ArrayList<>();
        var scanner = new NumberScanner(text);
        for (List<Block> run = scanner.next(); !run.isEmpty(); run = scanner.next()) {
            found.addAll(inRun(scanner, run));
        }
        return found;
    }

    /** Nothing says where one of a text's numbers ends and the next begins, so each start and each end of a run is taken for one too. */
    static List<JoinedNumber> inRun(NumberScanner scanner, List<Block> run) {
        List<JoinedNumber> found = new ArrayList<>();
        String text = scanner.text;
        int size = run.size();
        int first = run.getFirst().hasDigit() ? 0 : 1;
        // An IBAN's last groups are no number of their own, and those of +49 30 1234 5678 are not a national one.
        boolean hasEnds = !scanner.beginsIban(run.getFirst().start());
        int skipped = first < size && isInternational(text, run.subList(first, size)) ? 0 : MIN_PHONE_LENGTH;
        for (int at = 0; at < size; at++) {
            if (at <= first) {
                for (int end = first + 1; end <= Math.min(size, MAX_BLOCKS); end++) {
                    add(text, run.subList(at, end), end == size || end == first + 1, found);
                }
            } else if (hasEnds && skipped >= MIN_PHONE_LENGTH) {
                add(text, run.subList(at, at + 1), true, found);
                if (at + 1 < size && size <= MAX_BLOCKS) {
                    add(text, run.subList(at, size), false, found);
                }
            }
            skipped += at < first ? 0 : run.get(at).joined().length();
        }
        return found;
    }

    /** A query's numbers, each of them whole and with its own digits as the first term. One that begins with capitals also comes without them, next. */
    public static List<JoinedNumber> inQuery(String typed) {
        // Nobody types a word such as pk-2207 with its capitals.
        String text = CharMatcher.whitespace().matchesNoneOf(typed) ? Ascii.toUpperCase(typed) : typed;
        List<JoinedNumber> found = new ArrayList<>();
        var scanner = new NumberScanner(text);
        for (List<Block> run = scanner.next(); !run.isEmpty(); run = scanner.next()) {
            for (int at = 0; at <= (run.getFirst().hasDigit() ? 0 : 1) && at < run.size(); at++) {
                if (of(text, run.subList(at, run.size()), true, PhoneNumbers::termsOfQuery)
                        instanceof JoinedNumber number) {
                    found.add(number);
                }
            }
        }
        return found;
    }

    /** Of a query's number: all its groups in one word. */
    public String digits() {
        return terms.getFirst();
    }

    /** Whether a query's groups can hardly be several numbers: they begin as an IBAN or a phone number does. */
    public static boolean isSurelyOne(String typed) {
        String digits = String.join("", WordTokenizer.of(typed));
        return digits.length() > MIN_PARTIAL_LENGTH
                && (typed.startsWith("+") || typed.startsWith("0") || new NumberScanner(typed).beginsIban(0));
    }

    private static void add(String text, List<Block> blocks, boolean whole, List<JoinedNumber> found) {
        // Most numbers are a year or a count, and cost nothing more.
        boolean plain = blocks.size() == 1 && blocks.getFirst().groups() == 1;
        if ((!plain || blocks.getFirst().joined().length() >= MIN_PHONE_LENGTH)
                && of(text, blocks, whole, PhoneNumbers::termsOfText) instanceof JoinedNumber number) {
            // A number in one piece is a word already.
            List<String> terms =
                    number.terms().subList(plain ? 1 : 0, number.terms().size());
            if (!terms.isEmpty()) {
                found.add(new JoinedNumber(number.start(), number.end(), terms));
            }
        }
    }

    private static @Nullable JoinedNumber of(
            String text, List<Block> blocks, boolean whole, BiFunction<String, Boolean, List<String>> phoneTerms) {
        var digits = new StringBuilder();
        int groups = 0;
        for (Block block : blocks) {
            digits.append(block.joined());
            groups += block.groups();
        }
        int start = blocks.getFirst().start();
        int end = blocks.getLast().end();
        boolean thousands = groups == 2
                && end - start == digits.length() + 1
                && end - start > MIN_AMOUNT_LENGTH
                && Character.isDigit(text.charAt(start))
                && ".,'’ \u00a0\u202f".indexOf(text.charAt(end - MIN_AMOUNT_LENGTH)) >= 0;
        int minLength = !whole ? MIN_PARTIAL_LENGTH : thousands ? MIN_AMOUNT_LENGTH : MIN_LENGTH;
        if (digits.length() < minLength || digits.length() > MAX_LENGTH) {
            return null;
        }
        String joined = digits.toString();
        List<String> others = phoneTerms.apply(joined, isInternational(text, blocks));
        return new JoinedNumber(
                start,
                end,
                others.isEmpty()
                        ? List.of(joined)
                        : Stream.concat(Stream.of(joined), others.stream())
                                .distinct()
                                .toList());
    }

    /** It begins with a plus sign, or as 1-800-555-0199 does with North America's code. */
    private static boolean isInternational(String text, List<Block> blocks) {
        int start = blocks.getFirst().start();
        return text.startsWith("+", start - 1)
                || text.startsWith("＋", start - 1)
                || text.startsWith("+ ", start - 2)
                || text.startsWith("+(", start - 2)
                || (text.charAt(start) == '1'
                        && NORTH_AMERICAN
                                .matcher(text)
                                .region(start, blocks.getLast().end())
                                .matches());
    }
}
