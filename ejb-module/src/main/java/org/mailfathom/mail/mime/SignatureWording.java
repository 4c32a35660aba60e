package org.mailfathom.mail.mime;

import static org.mailfathom.mail.mime.ReplyPhrases.pattern;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Tells the lines that belong in a signature from words that somebody has typed into one. Lines come trimmed. */
final class SignatureWording {
    private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();
    private static final Splitter NAME_PARTS =
            Splitter.on(CharMatcher.forPredicate(Character::isLetter).negate()).omitEmptyStrings();
    private static final CharMatcher CONTACT_MARKS = CharMatcher.anyOf("@/:").or(CharMatcher.inRange('0', '9'));
    private static final CharMatcher SENTENCE_ENDS = CharMatcher.anyOf(".?!。？！؟");

    /** These are in lower case even in names, titles and addresses. */
    private static final Set<String> PARTICLES = Set.of(
            "of", "and", "for", "at", "the", "in", "de", "du", "des", "la", "le", "et", "van", "von", "der", "und",
            "für", "di", "da", "del", "y", "e", "и");

    private static final Pattern ABBREVIATED =
            pattern("(?:\\b(?:inc|ltd|co|corp|llc|plc|jr|sr|st|rd|ave|dept|esq|ph\\.?d)|\\.\\p{L})\\.$");
    private static final Pattern CLOSING = pattern(
            "(?:(?:(?:with )?(?:best|kind|warm|warmest|many) )?(?:regards|wishes|thanks)|thank you|best|all the best|cheers|yours(?: \\p{L}++)?"
                    + "|sincerely(?: yours)?|(?:mit )?(?:\\p{L}++ )?gr(?:ü|u|ue)(?:ß|ss)(?:en?)?|danke|(?:bien )?cordialement|merci|(?:un )?saludos?(?: cordiales)?"
                    + "|atentamente|gracias|(?:cordiali |distinti )?saluti|atenciosamente|(?:met )?vriendelijke groet(?:en)?|med v[eä]nn?lig h(?:ilsen|älsning)"
                    + "|pozdrawiam|с уважением)[,.!]?");

    /** What gateways, lists and lawyers add to any mail. */
    private static final Pattern NOTICE = pattern(
            "\\b(?:this|the information (?:contained )?in this) (?:e-?mail|message|communication|transmission)\\b.{0,90}\\b(?:confidential|privileged"
                    + "|intended (?:only|solely|for the (?:sole|use))|originated (?:from )?outside|(?:came|is|was sent) from (?:outside|an external)|(?:scanned|checked) (?:for|by))"
                    + "|\\bif you (?:are not the intended|(?:have )?received this (?:e-?mail|message|communication) in error)"
                    + "|\\bdo not (?:click|open)\\b.{0,60}\\b(?:links?|attachments?)\\b.{0,40}\\bunless|\\b(?:you|people who received this message) don.t often get email from"
                    + "|^\\W*+(?:caution\\W++)?external(?: e-?mail| sender| message)?\\W*+$|\\bconsider the environment before printing"
                    + "|\\byou received this message because you are subscribed|\\bto unsubscribe from this (?:group|list)"
                    + "|\\bdiese (?:e-?mail|nachricht)\\b.{0,90}(?:vertraulich|außerhalb (?:der|des|ihrer) |externen absender)"
                    + "|\\b(?:ce (?:message|courriel)|cet e-?mail)\\b.{0,90}(?:confidentiel|provient de l.extérieur)"
                    + "|\\beste (?:mensaje|correo)\\b.{0,90}confidencial");

    private SignatureWording() {}

    /** Whether the line is part of a disclaimer, a gateway's warning or the like. */
    static boolean isNotice(String line) {
        return ReplyPhrases.isSentFromDevice(line)
                || NOTICE.matcher(UntrustedTextCleaner.cut(line, ReplyPhrases.MAX_LINE_LENGTH))
                        .find();
    }

    /** Whether the line breaks off in mid-sentence, at about the width at which plain text is wrapped. */
    static boolean isWrapped(String line) {
        char last = line.isEmpty() ? '.' : line.charAt(line.length() - 1);
        return line.length() >= 55 && line.length() <= 80 && (last == ',' || Character.isLetter(last));
    }

    static boolean isClosing(String line) {
        return CLOSING.matcher(line).matches();
    }

    /** Whether the line reads like something said, and not like a name, a title or an address. */
    static boolean isProse(String line) {
        return (plainWords(line) >= 3 || endsSentence(line)) && !isClosing(line) && !isNotice(line);
    }

    /** Stricter, for where a mere "-- " marks the signature, under which people keep mottoes too. */
    static boolean isWholeSentence(String line) {
        return plainWords(line) >= (endsSentence(line) ? 2 : 6) && !line.startsWith("\"") && isProse(line);
    }

    /** Whether a signature can begin so. A lone word, such as "Agreed", does only if it is the sender's name. */
    static boolean mayOpen(String line, @Nullable HeaderAddress sender) {
        if (line.equals("--") || line.startsWith("[") || isClosing(line) || isNotice(line)) {
            return true;
        }
        Set<String> names = namesOf(sender);
        List<String> words = NAME_PARTS.splitToList(Texts.caseless(line));
        if (!words.isEmpty() && names.contains(words.getFirst())) {
            return true;
        }
        return words.size() > 1
                && WORDS.splitToStream(line).noneMatch(word -> Character.isDigit(word.charAt(0)))
                && plainWords(line) == 0;
    }

    /** The words of somebody's name and of their address before the @, caseless. */
    static Set<String> namesOf(@Nullable HeaderAddress person) {
        if (person == null) {
            return Set.of();
        }
        String local =
                person.address().substring(0, Math.max(0, person.address().indexOf('@')));
        return ImmutableSet.copyOf(
                NAME_PARTS.split(Texts.caseless(Strings.nullToEmpty(person.displayName()) + " " + local)));
    }

    private static boolean endsSentence(String line) {
        return !line.isEmpty()
                && SENTENCE_ENDS.matches(line.charAt(line.length() - 1))
                && !ABBREVIATED
                        .matcher(line.substring(Math.max(0, line.length() - 8)))
                        .find();
    }

    /** Counts the words that are no names, numbers or links. Scripts with no capitals count half, or by their length. */
    private static int plainWords(String line) {
        int halves = 0;
        for (String word : WORDS.split(line)) {
            char first = word.charAt(0);
            if (Character.isLowerCase(first)) {
                boolean host = word.indexOf('.') > 0 && word.indexOf('.') < word.length() - 2;
                halves += host || PARTICLES.contains(word) || CONTACT_MARKS.matchesAnyOf(word) ? 0 : 2;
            } else if (Character.getType(first) == Character.OTHER_LETTER) {
                halves += Math.max(1, word.length() / 3);
            }
        }
        return halves / 2;
    }
}
