package org.mailfathom.contacts;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mime.PlainText;

/** Gathers one person from the cells of a file. */
final class ContactRow {
    private static final int LONGEST_CELL = 12_000;
    private static final Pattern IN_BRACKETS = Pattern.compile("[^<>]*+<([^<>]++)>");
    private static final Pattern AFTER_AN_ADDRESS = Pattern.compile("[^@<]*+@[^,;<]*+[,;]");
    private static final Splitter SEVERAL =
            Splitter.onPattern(":::|[,;]").trimResults().omitEmptyStrings();

    /** What Outlook fills in by itself, after its heading. */
    private static final Pattern FILLER =
            Pattern.compile("\\S+ 0[/.]0[/.]00|gender Unspecified|(priority|sensitivity) Normal|private False");

    private static final List<Pattern> PARTS_OF_A_NAME = Stream.of(
                    "(first|given)_?name|vorname|prénom|nombre",
                    "(middle|additional)_?name",
                    "(last|family|sur)_?name|nachname|nom|apellidos?")
            .map(Pattern::compile)
            .toList();

    private final List<String> addresses = new ArrayList<>();
    private final List<String> tags = new ArrayList<>();
    private final Map<String, String> fields = new LinkedHashMap<>();
    private String name = "";
    private @Nullable String note;

    /** The heading is as {@link Details#nameOf} spells it. */
    void add(String heading, Column column, String cell) {
        if (column != Column.IGNORED && cell.length() > LONGEST_CELL) {
            throw Refusal.invalidArgument(
                    "Its " + Texts.abbreviated(heading, 40) + " is longer than " + LONGEST_CELL + " characters.");
        }
        // Phone numbers that were copied from an address book often carry marks of direction.
        String value = CharMatcher.whitespace().trimFrom(Person.visibleLines(cell));
        if (value.isEmpty() || FILLER.matcher(heading + " " + value).matches()) {
            return;
        }
        switch (column) {
            case ADDRESS ->
                addresses.addAll(heading.startsWith("preferred") ? 0 : addresses.size(), addressesIn(value));
            case NAME -> name = name.isEmpty() ? value : name;
            case NOTE -> note = value;
            // Google marks its own groups with a star.
            case TAGS ->
                SEVERAL.splitToStream(value)
                        .filter(tag -> !tag.startsWith("* "))
                        .forEach(tags::add);
            case FIELD -> fields.putIfAbsent(Details.shortened(heading), value);
            case IGNORED -> {}
        }
    }

    void add(String heading, String cell) {
        String key = Details.nameOf(heading);
        add(key, Column.of(key), cell);
    }

    Person person() {
        if (addresses.isEmpty()) {
            throw Refusal.invalidArgument("It has no email address.");
        }
        for (String address : addresses) {
            if (!Person.isAddress(address) || !address.matches(".*@[^.]+(\\.[^.]+)+")) {
                throw Refusal.invalidArgument(
                        "\"" + Texts.abbreviated(PlainText.line(address), 60) + "\" is not an email address.");
            }
        }
        String shown = CharMatcher.whitespace().trimAndCollapseFrom(wholeName(), ' ');
        return new Person(
                shown.isEmpty() ? Texts.abbreviated(addresses.getFirst(), Person.LONGEST_NAME) : shown,
                addresses,
                addresses.getFirst(),
                note,
                new Details(tags, fields));
    }

    /** Beside just one of the first and the family name, as in "Name, Surname" and "Vorname, Name", the column Name is the other. */
    private String wholeName() {
        List<String> parts = Lists.transform(
                PARTS_OF_A_NAME,
                part -> Iterables.getFirst(
                        Maps.filterKeys(fields, part.asMatchPredicate()::test).values(), ""));
        String first = parts.getFirst();
        String last = parts.getLast();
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
        return (one ? Stream.of(cell) : SEVERAL.splitToStream(cell))
                .map(piece -> {
                    Matcher named = IN_BRACKETS.matcher(piece);
                    return (named.matches() ? named.group(1) : piece).replaceFirst("^(?i)mailto:", "");
                })
                .toList();
    }
}
