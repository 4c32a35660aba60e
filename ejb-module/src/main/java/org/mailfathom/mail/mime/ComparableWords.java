package org.mailfathom.mail.mime;

import static org.mailfathom.mail.mime.ReplyPhrases.pattern;

import java.util.function.IntConsumer;
import java.util.regex.Pattern;

/**
 * Splits text into words that stay the same when a mail client quotes it, which may wrap it anew, turn HTML into plain
 * text, and rewrite links and pictures.
 */
final class ComparableWords {
    /** What clients write for the target of a link, for a picture or a file, and for a cut. */
    private static final Pattern ANNOTATION = pattern(
            "[(<\\[](?:https?://|mailto:|tel:|cid:)[^\\s<>\\]]{0,2000}|\\[(?:image|inline image|a picture|bild|logo)\\b[^\\]\\n]{0,200}+\\]"
                    + "|<[^<>\\n@]{1,100}\\.(?:png|jpe?g|gif|pdf|docx?|xlsx?|pptx?|zip)>|[\\[<(]snip(?:ped)?[\\]>)]");

    /** Punctuation with which people point at a line or query it. It is replaced with a symbol, to count as a word. */
    private static final Pattern POINTER = Pattern.compile("<[-=]{2}|\\?\\?|[←→⇐⇒]");

    private ComparableWords() {}

    /** Gives a hash of each word. A symbol is a word, since a tick can be an answer, and so is each letter of a script with no spaces. */
    static void forEach(String text, IntConsumer words) {
        String bare = POINTER.matcher(ANNOTATION.matcher(text).replaceAll(" ")).replaceAll("☜");
        int word = 0;
        for (int at = 0; at < bare.length(); ) {
            int character = bare.codePointAt(at);
            at += Character.charCount(character);
            boolean alone = character >= 0x0E00 && standsAlone(character);
            if (!alone && Character.isLetterOrDigit(character)) {
                word = 92_821 * word + Character.toLowerCase(character);
                continue;
            }
            if (word != 0) {
                words.accept(word);
                word = 0;
            }
            if (alone) {
                words.accept(character);
            }
        }
        if (word != 0) {
            words.accept(word);
        }
    }

    private static boolean standsAlone(int character) {
        int type = Character.getType(character);
        // The replacement characters stand for pictures and for broken bytes.
        return type == Character.OTHER_LETTER
                || (type == Character.OTHER_SYMBOL && character != 0xFFFC && character != 0xFFFD);
    }
}
