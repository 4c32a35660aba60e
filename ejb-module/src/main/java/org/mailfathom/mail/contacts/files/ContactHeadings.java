package org.mailfathom.mail.contacts.files;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.mailfathom.mail.contacts.ContactColumn;
import org.mailfathom.platform.core.WordTable;

/**
 * Knows the headings of other languages, from {@code headings.txt}. They are no part of {@link ContactColumn}, whose
 * names no field may have: a stored contact may have a field {@code notas}.
 */
final class ContactHeadings {
    private static final int MAX_LENGTH = 80;
    private static final SetMultimap<String, String> WORDS = HashMultimap.create();

    static {
        WordTable.rowsOf(ContactHeadings.class, "headings.txt")
                .forEach(row -> row.forEach((column, word) -> WORDS.put(column, WordTable.letters(word))));
    }

    private static final Pattern ADDRESS = aroundEmail(WORDS.get("beside"));
    private static final Pattern ABOUT_AN_ADDRESS = aroundEmail(Sets.union(WORDS.get("beside"), WORDS.get("about")));
    private static final Pattern NO_DATE = Pattern.compile("00?[/.-]00?[/.-]00(00)?");

    /** A large file asks for the same few headings in each row. */
    private static final LoadingCache<String, String> LETTERS =
            CacheBuilder.newBuilder().maximumSize(2_000).build(CacheLoader.from(WordTable::letters));

    /** The parts of a name, in the order in which most languages write them. */
    enum NamePart {
        FIRST,
        MIDDLE,
        LAST,
        SECOND_LAST;

        boolean isUnder(String heading) {
            return has(name().toLowerCase(Locale.ROOT).replace('_', ' '), heading);
        }
    }

    private ContactHeadings() {}

    /** The heading is as {@link ContactTagsAndFields#fieldNameOf} spells it. */
    static ContactColumn columnOf(String heading) {
        ContactColumn own = ContactColumn.of(heading);
        if (own != ContactColumn.FIELD || heading.length() > MAX_LENGTH) {
            return own;
        }
        String letters = WordTable.letters(heading);
        if (ADDRESS.matcher(letters).matches()) {
            return ContactColumn.ADDRESS;
        }
        if (ABOUT_AN_ADDRESS.matcher(letters).matches()) {
            return ContactColumn.IGNORED;
        }
        return Stream.of(ContactColumn.NAME, ContactColumn.NOTE, ContactColumn.TAGS)
                .filter(column -> has(column.name().toLowerCase(Locale.ROOT), heading))
                .findAny()
                .orElse(own);
    }

    /** Whether it is what Outlook writes where nobody has entered anything. */
    static boolean isUnset(String heading, String value) {
        return NO_DATE.matcher(value).matches()
                || (has("preset", heading) && value.chars().noneMatch(Character::isDigit) && has("unset", value));
    }

    private static boolean has(String column, String text) {
        return text.length() <= MAX_LENGTH && WORDS.containsEntry(column, LETTERS.getUnchecked(text));
    }

    private static Pattern aroundEmail(Set<String> others) {
        String around = "(?:" + String.join("|", others) + "){0,5}";
        return Pattern.compile(around + "(?:" + String.join("|", WORDS.get("email")) + ")" + around);
    }
}
