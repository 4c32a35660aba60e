package org.mailfathom.contacts;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Json;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.kernel.Texts;

/**
 * The tags and custom fields of a contact. It cannot be built wrong.
 *
 * @param tags sorted; their case does not matter
 * @param fields by names in lower case, as a template spells them. None is empty
 */
public record Details(List<String> tags, Map<String, String> fields) {
    public static final Details NONE = new Details(List.of(), Map.of());
    public static final int MOST_TAGS = 20;
    public static final int MOST_FIELDS = 60;
    private static final int LONGEST_NAME = 40;
    private static final int FIELD_CHARACTERS = 3_000;
    private static final Interner<String> NAMES = Interners.newWeakInterner();

    public Details {
        Map<String, String> byKey = new TreeMap<>();
        tags.stream()
                .map(tag -> Person.line("tags", tag, LONGEST_NAME))
                .filter(tag -> !tag.isEmpty())
                .forEach(tag -> byKey.putIfAbsent(Texts.caseless(tag), tag));
        if (byKey.size() > MOST_TAGS || tags.stream().anyMatch(CharMatcher.anyOf(",;")::matchesAnyOf)) {
            throw Refusal.invalidArgument("tags takes up to " + MOST_TAGS + ", each with no comma or semicolon.");
        }
        tags = List.copyOf(byKey.values());
        Map<String, String> named = new TreeMap<>();
        fields.forEach((name, value) -> {
            String key = nameOf(name);
            if (key.isEmpty() || key.length() > LONGEST_NAME || Column.of(key) != Column.FIELD) {
                throw Refusal.invalidArgument(
                        "fields: a name has 1 to " + LONGEST_NAME
                                + " letters and digits, and is not that of a part of the contact itself, such as name or email.");
            }
            if (!value.isBlank()) {
                named.put(NAMES.intern(key), Person.text("fields." + key, value.strip(), FIELD_CHARACTERS));
            }
        });
        if (named.size() > MOST_FIELDS
                || named.entrySet().stream()
                                .mapToInt(field -> field.getKey().length()
                                        + field.getValue().length())
                                .sum()
                        > FIELD_CHARACTERS) {
            throw Refusal.invalidArgument(
                    "fields takes up to " + MOST_FIELDS + ", of " + FIELD_CHARACTERS + " characters together.");
        }
        fields = ImmutableMap.copyOf(named);
    }

    /** "First Name" and "firstName" are both {@code first_name}. */
    static String nameOf(String typed) {
        return CharMatcher.is('_')
                .trimFrom(Texts.caseless(typed.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", "_"))
                        .replaceAll("[^\\p{L}\\p{M}\\p{N}]+", "_"));
    }

    /** A form's headings are whole questions. Two that begin alike stay apart. */
    static String shortened(String name) {
        return name.length() <= LONGEST_NAME
                ? name
                : CharMatcher.is('_').trimFrom(name.substring(0, Texts.boundary(name, LONGEST_NAME - 5))) + "_"
                        + Json.revisionOf(name).substring(0, 4);
    }

    /** Tags are replaced. Of the fields only those that are named change, and an empty one goes. */
    public Details amendedBy(@Nullable List<String> newTags, @Nullable Map<String, String> newFields) {
        Map<String, String> all = new HashMap<>(fields);
        requireNonNullElse(newFields, Map.<String, String>of()).forEach((name, value) -> all.put(nameOf(name), value));
        return new Details(requireNonNullElse(newTags, tags), all);
    }

    /** Each on a line of its own, between line breaks, for a query to find one whole. */
    String tagKeys() {
        return tags.stream().map(Texts::caseless).collect(joining("\n", "\n", "\n"));
    }
}
