package org.mailfathom.mail.contacts.files;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.contacts.ContactColumn;
import org.mailfathom.mail.contacts.ContactData;
import org.mailfathom.mail.contacts.ContactTagsAndFields;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Builds one person's data from the cells of a row. */
final class ContactRowParser {
    private static final int MAX_CELL_LENGTH = 12_000;
    private static final Pattern IN_BRACKETS = Pattern.compile("[^<>]*+<([^<>]++)>");
    private static final Pattern AFTER_AN_ADDRESS = Pattern.compile("[^@<]*+@[^,;<]*+[,;]");
    private static final Splitter VALUE_SPLITTER =
            Splitter.onPattern(":::|[,;]").trimResults().omitEmptyStrings();

    private static final Pattern EAST_ASIAN =
            Pattern.compile("[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}ー]+");

    private final List<String> addresses = new ArrayList<>();
    private final List<String> tags = new ArrayList<>();
    private final Map<String, String> fields = new LinkedHashMap<>();
    private String name = "";
    private @Nullable String note;

    /** The heading is as {@link ContactTagsAndFields#fieldNameOf} spells it. */
    void add(String heading, ContactColumn column, String cell) {
        if (column != ContactColumn.IGNORED && cell.length() > MAX_CELL_LENGTH) {
            throw Refusal.invalidArgument(
                    "Its " + Texts.abbreviated(heading, 40) + " is longer than " + MAX_CELL_LENGTH + " characters.");
        }
        // Phone numbers that were copied from an address book often carry marks of direction.
        String value = CharMatcher.whitespace().trimFrom(ContactData.linesWithoutInvisible(cell));
        if (value.isEmpty() || ContactHeadings.isUnset(heading, value)) {
            return;
        }
        switch (column) {
            case ADDRESS ->
                addresses.addAll(heading.startsWith("preferred") ? 0 : addresses.size(), addressesIn(value));
            case NAME -> name = name.isEmpty() ? value : name;
            case NOTE -> note = note == null || note.equals(value) ? value : note + "\n" + value;
            // Google marks its own groups with a star.
            case TAGS ->
                VALUE_SPLITTER
                        .splitToStream(value)
                        .filter(tag -> !tag.startsWith("* "))
                        .forEach(tags::add);
            case FIELD -> fields.putIfAbsent(ContactTagsAndFields.shortened(heading), value);
            case IGNORED -> {}
        }
    }

    /** Takes the heading as it stands in a file, in any language. */
    void addTranslated(String heading, String cell) {
        String key = ContactTagsAndFields.fieldNameOf(heading);
        add(key, ContactHeadings.columnOf(key), cell);
    }

    void add(String heading, String cell) {
        String key = ContactTagsAndFields.fieldNameOf(heading);
        add(key, ContactColumn.of(key), cell);
    }

    ContactData data() {
        if (addresses.isEmpty()) {
            throw Refusal.invalidArgument("It has no email address.");
        }
        for (String address : addresses) {
            if (!ContactData.isAddress(address) || !address.matches(".*@[^.]+(\\.[^.]+)+")) {
                throw Refusal.invalidArgument("\"" + Texts.abbreviated(UntrustedTextCleaner.line(address), 60)
                        + "\" is not an email address.");
            }
        }
        String shown = CharMatcher.whitespace().trimAndCollapseFrom(wholeName(), ' ');
        return new ContactData(
                shown.isEmpty() ? Texts.abbreviated(addresses.getFirst(), ContactData.MAX_NAME_LENGTH) : shown,
                addresses,
                addresses.getFirst(),
                note,
                new ContactTagsAndFields(tags, fields));
    }

    /** If the file has only a first or only a last name beside Name, as in "Name, Surname" or "Vorname, Name", Name is the other part. */
    private String wholeName() {
        List<String> parts = Lists.transform(
                List.of(ContactHeadings.NamePart.values()),
                part -> fields.entrySet().stream()
                        .filter(field -> part.isUnder(field.getKey()))
                        .map(Map.Entry::getValue)
                        // "Nombre" heads a first name in Spanish, and a number in French.
                        .filter(value -> value.codePoints().anyMatch(Character::isLetter))
                        .findFirst()
                        .orElse(""));
        String first = parts.getFirst();
        String last = parts.get(2);
        if (name.isEmpty()
                && !first.isEmpty()
                && !last.isEmpty()
                && EAST_ASIAN.matcher(String.join("", parts)).matches()) {
            // The family name comes first. Chinese and Korean ones have one character, and no space after it.
            return last + (last.length() == 1 ? "" : " ") + first + parts.get(1);
        }
        return name.isEmpty()
                ? String.join(" ", parts)
                : first.isEmpty() != last.isEmpty() && !name.contains(first + last)
                        ? first + " " + name + " " + last
                        : name;
    }

    private static List<String> addressesIn(String cell) {
        // A name may hold a comma.
        boolean one = IN_BRACKETS.matcher(cell).matches()
                && !AFTER_AN_ADDRESS.matcher(cell).lookingAt();
        return (one ? Stream.of(cell) : VALUE_SPLITTER.splitToStream(cell))
                .map(piece -> {
                    Matcher named = IN_BRACKETS.matcher(piece);
                    return (named.matches() ? named.group(1) : piece).replaceFirst("^(?i)mailto:", "");
                })
                .toList();
    }
}
