package org.mailfathom.platform.search.words;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the stretches of a text that may be one number in groups, such as an IBAN or a phone number. Groups that a dot, a hyphen
 * or a slash joins are a block, and the blocks that spaces or brackets part are a run. A time, an amount with a fraction,
 * an IP address and a date such as 1.12.2024 are no part of any: without their punctuation they would be another one.
 */
final class NumberScanner {
    private static final int MAX_GROUP_LENGTH = 34;
    private static final int MAX_PREFIX_LETTERS = 4;
    private static final int MAX_GAP = 8;

    /** A shorter word is no phone number by itself. */
    private static final int MIN_LONE_LENGTH = 8;

    /** A mail program breaks only lines that are at least this long. A shorter one was ended by its writer. */
    private static final int MIN_WRAPPED_LINE = 50;

    private static final String JOINERS = ".-/\u2010\u2011\u2012\u2013";
    private static final String THOUSANDS_MARKS = ",'’";
    private static final Pattern SPACING = Pattern.compile("\\)?\\h{0,2}[-–/]?\\h?\\(?");
    private static final Pattern LINE_BREAK = Pattern.compile("-?\\h?\\r?\\n[> ]*");
    private static final Pattern NO_GROUPED_NUMBER = Pattern.compile(
            // A fraction, a date or a version with a lone digit, and an IP address.
            "[1-9]\\d*(?:[,'’]\\d{3}){0,6}\\.\\d\\d?|\\d\\D\\d\\d?\\D\\d+|\\d{1,4}\\D\\d\\D\\d+|\\d{1,4}\\D\\d\\d\\D\\d"
                    + "|(?!0)(?:(?:1?\\d?\\d|2[0-5]\\d)\\.){3}(?:1?\\d?\\d|2[0-5]\\d)");

    /** {@code joined} is its groups, folded and with nothing between them. */
    record Block(int start, int end, String joined, int groups, boolean hasDigit) {}

    final String text;
    private final List<Block> run = new ArrayList<>();

    /** How far the text has been read. */
    private int position;

    /** Within an IBAN a group may be all letters, in either case. */
    private boolean inIban;

    NumberScanner(String text) {
        this.text = text;
    }

    /** The blocks of the next run, until the next call; or none at the end of the text. */
    List<Block> next() {
        run.clear();
        while (run.isEmpty() && skipToDigit() instanceof Integer start) {
            if (runAt(start).isEmpty()) {
                position = Math.max(position, endOfWord(start));
            }
        }
        return run;
    }

    /** The same for a caller that walks the words itself, and is at one with a digit. There are none if an earlier run has taken it in. */
    List<Block> runAt(int word) {
        run.clear();
        if (word >= position && mayBeginRun(word)) {
            readRunAt(word);
        }
        return run;
    }

    /** A quick test that most words with a digit fail: those with small letters, times, and years or counts that stand alone. */
    private boolean mayBeginRun(int word) {
        int end = endOfWord(word);
        if (beginsIban(word)) {
            return true;
        }
        if (!isGroupCharacter(word) || !isGroupCharacter(end - 1) || isTimeOrFraction(word, end)) {
            return false;
        }
        if (end - word >= MIN_LONE_LENGTH || (word > 1 && Ascii.isUpperCase(text.charAt(word - 2)))) {
            return true;
        }
        for (int at = end + 1; at < Math.min(text.length(), end + MAX_GAP + 2); at++) {
            if (isWordCharacter(at)) {
                return isGroupCharacter(at) && isGroupCharacter(endOfWord(at) - 1);
            }
        }
        return false;
    }

    private boolean isGroupCharacter(int at) {
        return isDigit(at) || (at >= 0 && at < text.length() && Ascii.isUpperCase(text.charAt(at)));
    }

    private boolean isTimeOrFraction(int start, int end) {
        return (isOneOf(":,", start - 1) && isDigit(start - 2) && end - start <= 2)
                || (isOneOf(":", end) && isDigit(end + 1));
    }

    private void readRunAt(int start) {
        inIban = beginsIban(start);
        int earlier = position;
        if (blockAt(start) instanceof Block first) {
            if (!inIban && first.start() == start && lettersBefore(start, earlier) instanceof Block letters) {
                run.add(letters);
            }
            for (Block block = first; block != null; block = blockAfter(block)) {
                run.add(block);
            }
        }
    }

    /** Two letters, two check digits, and the end of the group. */
    boolean beginsIban(int at) {
        return endOfWord(at) == at + 4
                && Character.isLetter(text.charAt(at))
                && Character.isLetter(text.charAt(at + 1))
                && isDigit(at + 2)
                && isDigit(at + 3);
    }

    /** The start of the next word that has a digit. */
    private @Nullable Integer skipToDigit() {
        int at = position;
        for (int length = text.length(); at < length; at++) {
            char character = text.charAt(at);
            if ((char) (character - '0') <= 9
                    || (character >= 0x660 && Character.isDigit(character) && isWordCharacter(at))) {
                return startOfWord(at + 1);
            }
        }
        position = at;
        return null;
    }

    /** Reads on from a word, over all that is joined to it. It gives null where that is no number's part. */
    private @Nullable Block blockAt(int word) {
        int start = word;
        // Capitals may begin it: INV-2024-0042.
        if (word - 1 > position && isOneOf(JOINERS, word - 1) && isPrefix(startOfWord(word - 1), word - 1)) {
            start = startOfWord(word - 1);
        }
        position = endOfWord(word);
        var joined = new StringBuilder();
        int groups = 0;
        int end = start;
        boolean hasDigit = false;
        for (int from = start, to = endOfWord(from); isGroup(from, to); from = to + 1, to = endOfWord(from)) {
            for (int at = from; at < to; at++) {
                joined.append(
                        Character.forDigit(Character.digit(text.charAt(at), Character.MAX_RADIX), Character.MAX_RADIX));
                hasDigit |= isDigit(at);
            }
            groups++;
            end = to;
            if (!joinsAt(to)) {
                break;
            }
        }
        position = Math.max(position, end);
        boolean isNoNumber = groups == 0
                || isTimeOrFraction(start, end)
                || (groups > 1
                        && NO_GROUPED_NUMBER.matcher(text).region(start, end).matches());
        return isNoNumber ? null : new Block(start, end, joined.toString(), groups, hasDigit);
    }

    private @Nullable Block blockAfter(Block last) {
        int start = last.end();
        while (start < text.length() && start - last.end() <= MAX_GAP && !isWordCharacter(start)) {
            start++;
        }
        int end = endOfWord(start);
        // An IBAN's groups are of four, and only its bank code is taken for a group in small letters.
        boolean ibanLetters = inIban
                && last.joined().length() == 4
                && isGroup(start, end)
                && (run.size() == 1 || Ascii.isUpperCase(text.charAt(start)));
        if (!isGroup(start, end)
                || beginsIban(start)
                || !(ibanLetters || hasDigit(start, end))
                || !continues(last.end(), start)) {
            return null;
        }
        position = start;
        return blockAt(start);
    }

    /** Whether what stands between two blocks can stand within a number. */
    private boolean continues(int from, int to) {
        if (to - from == 1 && text.charAt(from) == ' ') {
            return true;
        }
        return SPACING.matcher(text).region(from, to).matches()
                || (LINE_BREAK.matcher(text).region(from, to).matches()
                        && from >= MIN_WRAPPED_LINE
                        && text.indexOf('\n', from - MIN_WRAPPED_LINE, from) < 0);
    }

    /** A few capitals and a space may begin a run: DE 123 456 789. */
    private @Nullable Block lettersBefore(int word, int limit) {
        if (!isOneOf(" \u00a0", word - 1)) {
            return null;
        }
        int start = startOfWord(word - 1);
        return start >= limit && isPrefix(start, word - 1)
                ? new Block(start, word - 1, Ascii.toLowerCase(text.substring(start, word - 1)), 1, false)
                : null;
    }

    private boolean isPrefix(int start, int end) {
        return !hasDigit(start, end) && isGroup(start, end);
    }

    private boolean isGroup(int start, int end) {
        if (end == start || end - start > (hasDigit(start, end) ? MAX_GROUP_LENGTH : MAX_PREFIX_LETTERS)) {
            return false;
        }
        for (int at = start; at < end; at++) {
            if (!isGroupCharacter(at) && !(inIban && Ascii.isLowerCase(text.charAt(at)))) {
                return false;
            }
        }
        return true;
    }

    private boolean joinsAt(int at) {
        return isOneOf(JOINERS, at) || (isOneOf(THOUSANDS_MARKS, at) && isDigit(at + 1) && endOfWord(at + 1) == at + 4);
    }

    private boolean hasDigit(int start, int end) {
        for (int at = start; at < end; at++) {
            if (isDigit(at)) {
                return true;
            }
        }
        return false;
    }

    private int startOfWord(int end) {
        int start = end;
        while (start > 0 && isWordCharacter(start - 1)) {
            start--;
        }
        return start;
    }

    private int endOfWord(int start) {
        int end = start;
        while (end < text.length() && isWordCharacter(end)) {
            end++;
        }
        return end;
    }

    private boolean isWordCharacter(int at) {
        char character = text.charAt(at);
        return character < 0x80
                ? WordTokenizer.isAsciiLetterOrDigit(character)
                : Character.isLetterOrDigit(character) && !WordTokenizer.standsAlone(character);
    }

    private boolean isDigit(int at) {
        return at >= 0 && at < text.length() && Character.isDigit(text.charAt(at));
    }

    private boolean isOneOf(String characters, int at) {
        return at >= 0 && at < text.length() && characters.indexOf(text.charAt(at)) >= 0;
    }
}
