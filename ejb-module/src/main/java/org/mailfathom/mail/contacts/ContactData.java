package org.mailfathom.mail.contacts;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.platform.actions.ReviewContent;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;

/**
 * The editable data of a contact. The constructor refuses invalid data.
 *
 * @param addresses the preferred one first and the rest sorted, each spelled as it was entered
 */
public record ContactData(
        String displayName,
        List<String> addresses,
        String preferredAddress,
        @Nullable String note,
        ContactTagsAndFields details) {
    public static final int MAX_NAME_LENGTH = 256;
    public static final int MAX_ADDRESSES = 32;
    public static final int MAX_ADDRESS_LENGTH = 320;
    public static final int MAX_NOTE_LENGTH = 4_000;

    /** Persian, Indic scripts and emoji need the two joiners. */
    private static final String INVISIBLE = "[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}&&[^\\u200C\\u200D%s]]";

    private static final Pattern INVISIBLE_IN_LINE = Pattern.compile(INVISIBLE.formatted(""));
    private static final Pattern INVISIBLE_IN_NOTE = Pattern.compile(INVISIBLE.formatted("\\n\\t"));

    public ContactData {
        displayName = checkedLine("displayName", displayName, MAX_NAME_LENGTH);
        if (displayName.isEmpty()) {
            throw Refusal.invalidArgument("displayName is blank.");
        }
        note = note == null || note.isBlank() ? null : checkedText("note", note, MAX_NOTE_LENGTH);
        Map<String, String> byKey = new TreeMap<>();
        addresses.forEach(address -> byKey.putIfAbsent(keyOf("addresses", address), address.strip()));
        if (byKey.isEmpty() || byKey.size() > MAX_ADDRESSES) {
            throw Refusal.invalidArgument("addresses takes 1 to " + MAX_ADDRESSES + " addresses.");
        }
        String preferred = byKey.remove(keyOf("preferredAddress", preferredAddress));
        if (preferred == null) {
            throw Refusal.invalidArgument("preferredAddress must be one of addresses.");
        }
        preferredAddress = preferred;
        addresses = Stream.concat(Stream.of(preferred), byKey.values().stream()).toList();
    }

    public ContactData(String displayName, List<String> addresses, String preferredAddress, @Nullable String note) {
        this(displayName, addresses, preferredAddress, note, ContactTagsAndFields.NONE);
    }

    /** What is not given stays, and an empty note clears it. A lone new address becomes the preferred one. */
    public record Amendment(
            @Nullable String displayName,
            @Nullable List<String> addresses,
            @Nullable String preferredAddress,
            @Nullable String note,
            @Nullable List<String> tags,
            @Nullable Map<String, String> fields) {

        ContactData applyTo(ContactData before) {
            List<String> all = requireNonNullElse(addresses, before.addresses());
            return new ContactData(
                    requireNonNullElse(displayName, before.displayName()),
                    all,
                    requireNonNullElse(preferredAddress, all.size() == 1 ? all.getFirst() : before.preferredAddress()),
                    note == null ? before.note() : note,
                    before.details().amendedBy(tags, fields));
        }
    }

    /** The form in which addresses are compared. */
    static String keyOf(String field, String address) {
        if (!isAddress(address.strip())) {
            throw Refusal.invalidArgument(field + " takes bare addresses of up to " + MAX_ADDRESS_LENGTH
                    + " characters, such as ann@example.org.");
        }
        return Texts.addressKey(address.strip());
    }

    public static boolean isAddress(String text) {
        // With no quote or backslash, even the largest contact fits into one result.
        return AccountSettings.ADDRESS.matcher(text).matches()
                && CharMatcher.anyOf("\"\\").matchesNoneOf(text)
                && !INVISIBLE_IN_LINE.matcher(text).find();
    }

    static String withoutInvisible(String text) {
        return INVISIBLE_IN_LINE.matcher(text).replaceAll("").strip();
    }

    public static String linesWithoutInvisible(String text) {
        return INVISIBLE_IN_NOTE.matcher(text.replaceAll("\\R", "\n")).replaceAll("");
    }

    public static List<String> addressKeysOf(Collection<ContactData> people) {
        return people.stream().flatMap(person -> person.addressKeys().stream()).toList();
    }

    /** Lists the first of so many people for a review page. */
    public static ReviewContent.Fact factOf(String label, List<ContactData> first, int total) {
        List<ReviewContent.Line> lines = new ArrayList<>(Lists.transform(
                first, person -> new ReviewContent.Line(person.preferredAddress(), person.displayName(), null)));
        if (total > first.size()) {
            lines.add(new ReviewContent.Line("and " + (total - first.size()) + " more", null, null));
        }
        return new ReviewContent.Fact(label, lines);
    }

    public List<String> addressKeys() {
        return addresses.stream().map(Texts::addressKey).toList();
    }

    static String checkedLine(String field, String text, int maxLength) {
        return checked(field, text.strip(), maxLength, INVISIBLE_IN_LINE);
    }

    static String checkedText(String field, String text, int maxLength) {
        return checked(field, text.replaceAll("\\r\\n?", "\n"), maxLength, INVISIBLE_IN_NOTE);
    }

    private static String checked(String field, String text, int maxLength, Pattern invisible) {
        if (text.length() > maxLength) {
            throw Refusal.invalidArgument(field + " takes at most " + maxLength + " characters.");
        }
        if (invisible.matcher(text).find()) {
            throw Refusal.invalidArgument(field + " holds a control or invisible character.");
        }
        return text;
    }
}
