package org.mailfathom.mail.mime.html;

import java.util.ArrayList;
import java.util.List;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Lays words out in lines, with list indents and quote marks. It stops just past {@link UntrustedTextCleaner#MAX_LENGTH}. */
final class PlainTextLineBuilder {
    /** Deeper margins are not drawn, or the marks of a line could outgrow its words without bound. */
    private static final int MAX_MARGINS = 12;

    private static final String OPENING = " ([“‘";
    private static final String CLOSING = " .,;:!?)]”’";

    private final StringBuilder text = new StringBuilder();
    private final List<String> margins = new ArrayList<>();

    /** The fewest margins since the last word: a blank line belongs to the outermost of its neighbours. */
    private int sharedMargins;

    /** The line holds a no-break space and nothing else, which is how Outlook writes a blank one. */
    private boolean hardSpace;

    private int lineEnds;
    private int lineStart;
    private boolean spaced;

    /** The bullet that the next line shows in place of each margin, or an empty one. */
    private final List<String> bullets = new ArrayList<>();

    private boolean styledGap;

    /** Text in which any run of blanks is one space. */
    void words(String words) {
        int at = 0;
        while (at < words.length()) {
            int end = at;
            while (end < words.length() && (!isBlank(words.charAt(end)) || (end > at && isLoneSpace(words, end)))) {
                end++;
            }
            if (end > at) {
                write(words, at, end);
                at = end;
            } else {
                hardSpace |= lineEnds > 0 && words.charAt(at) == '\u00A0';
                space();
                at++;
            }
        }
    }

    /** How long the text is once each run of blanks is one space. */
    static int lengthOf(String words) {
        int length = 0;
        for (int at = 0; at < words.length(); at++) {
            length += at > 0 && isBlank(words.charAt(at)) && isBlank(words.charAt(at - 1)) ? 0 : 1;
        }
        return length;
    }

    /** Text whose blanks and line ends are kept. */
    void verbatim(String lines) {
        int at = 0;
        while (at < lines.length()) {
            int lineEnd = lines.indexOf('\n', at);
            int end = lineEnd < 0 ? lines.length() : lineEnd;
            if (end > at) {
                write(lines, at, end);
            }
            if (lineEnd >= 0) {
                lineBreak();
            }
            at = end + 1;
        }
    }

    /** Adds to the last word, even if its line has ended since. */
    void afterLastWord(String addition) {
        if (!isFull()) {
            text.append(addition);
        }
    }

    void space() {
        spaced = true;
    }

    /** Room that a style leaves, which is a space unless it only sets off punctuation. */
    void gap() {
        styledGap = true;
    }

    void lineBreak() {
        lineEnds = Math.min(2, lineEnds + 1);
    }

    /** Ends the line, unless it has ended. */
    void line() {
        lineEnds = hardSpace ? 2 : Math.max(1, lineEnds);
    }

    void paragraph() {
        lineEnds = 2;
    }

    void indent(String margin) {
        margins.add(margin);
        bullets.add("");
    }

    /** An indent whose first line shows the bullet. */
    void item(String bullet) {
        margins.add(" ".repeat(bullet.length()));
        bullets.add(bullet);
    }

    void outdent() {
        margins.removeLast();
        sharedMargins = Math.min(sharedMargins, margins.size());
        bullets.removeLast();
    }

    int length() {
        return text.length();
    }

    boolean isFull() {
        return text.length() > UntrustedTextCleaner.MAX_LENGTH + 1_000;
    }

    String from(int start) {
        return text.substring(start);
    }

    private void write(String source, int start, int end) {
        if (isFull()) {
            return;
        }
        if (lineEnds > 0 || text.isEmpty()) {
            beginLine();
        } else if (spaced
                || (styledGap
                        && OPENING.indexOf(text.charAt(text.length() - 1)) < 0
                        && CLOSING.indexOf(source.charAt(start)) < 0)) {
            text.append(' ');
        }
        text.append(source, start, end);
        spaced = false;
        styledGap = false;
        hardSpace = false;
        lineEnds = 0;
        sharedMargins = margins.size();
    }

    private void beginLine() {
        if (!text.isEmpty()) {
            boolean signatureSeparator = text.length() - lineStart == 2 && text.indexOf("--", lineStart) >= 0;
            text.append(signatureSeparator && spaced ? " \n" : "\n");
            if (lineEnds > 1) {
                text.append(String.join("", margins.subList(0, Math.min(sharedMargins, MAX_MARGINS)))
                                .stripTrailing())
                        .append('\n');
            }
        }
        lineStart = text.length();
        for (int i = 0; i < Math.min(margins.size(), MAX_MARGINS); i++) {
            String bullet = bullets.set(i, "");
            text.append(bullet.isEmpty() ? margins.get(i) : bullet);
        }
    }

    /** Words with one plain space between them are written as they stand. */
    private static boolean isLoneSpace(String words, int at) {
        return words.charAt(at) == ' ' && at + 1 < words.length() && !isBlank(words.charAt(at + 1));
    }

    private static boolean isBlank(char c) {
        return c <= ' ' || (c >= 0xA0 && Character.isSpaceChar(c));
    }
}
