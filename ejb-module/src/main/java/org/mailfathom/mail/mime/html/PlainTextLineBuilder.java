package org.mailfathom.mail.mime.html;

import java.util.ArrayList;
import java.util.List;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Lays words out in lines, with list indents and quote marks. It stops just past {@link UntrustedTextCleaner#MAX_LENGTH}. */
final class PlainTextLineBuilder {
    /** Deeper margins are not drawn, or the marks of a line could outgrow its words without bound. */
    private static final int MAX_MARGINS = 12;

    private final StringBuilder text = new StringBuilder();
    private final List<String> margins = new ArrayList<>();

    /** The fewest margins since the last word: a blank line belongs to the outermost of its neighbours. */
    private int sharedMargins;

    /** The line holds a no-break space and nothing else, which is how Outlook writes a blank one. */
    private boolean hardSpace;

    private int lineEnds;
    private int lineStart;
    private String gap = "";
    private String bullet = "";
    private int bulletMargin;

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
        if (gap.isEmpty()) {
            gap = " ";
        }
    }

    /** Written only if more follows on the line. */
    void separator(String separator) {
        gap = separator;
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
    }

    /** An indent whose first line shows the bullet. */
    void item(String itemBullet) {
        bullet = itemBullet;
        bulletMargin = margins.size();
        margins.add(" ".repeat(itemBullet.length()));
    }

    void outdent() {
        margins.removeLast();
        sharedMargins = Math.min(sharedMargins, margins.size());
        if (bulletMargin >= margins.size()) {
            bullet = "";
        }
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
        } else {
            text.append(gap);
        }
        text.append(source, start, end);
        gap = "";
        hardSpace = false;
        lineEnds = 0;
        sharedMargins = margins.size();
    }

    private void beginLine() {
        if (!text.isEmpty()) {
            boolean signatureSeparator = text.length() - lineStart == 2 && text.indexOf("--", lineStart) >= 0;
            text.append(signatureSeparator && !gap.isEmpty() ? " \n" : "\n");
            if (lineEnds > 1) {
                text.append(String.join("", margins.subList(0, Math.min(sharedMargins, MAX_MARGINS)))
                                .stripTrailing())
                        .append('\n');
            }
        }
        lineStart = text.length();
        for (int i = 0; i < Math.min(margins.size(), MAX_MARGINS); i++) {
            text.append(i == bulletMargin && !bullet.isEmpty() ? bullet : margins.get(i));
        }
        bullet = "";
    }

    /** Words with one plain space between them are written as they stand. */
    private static boolean isLoneSpace(String words, int at) {
        return words.charAt(at) == ' ' && at + 1 < words.length() && !isBlank(words.charAt(at + 1));
    }

    private static boolean isBlank(char c) {
        return c <= ' ' || (c >= 0xA0 && Character.isSpaceChar(c));
    }
}
