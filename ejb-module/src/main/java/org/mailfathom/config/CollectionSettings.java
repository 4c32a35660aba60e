package org.mailfathom.config;

import java.util.List;
import org.mailfathom.kernel.Texts;

/**
 * Whether an account's correspondents go into its member's contact book.
 *
 * @param excluded addresses and {@code @domain}s that never do
 */
public record CollectionSettings(boolean enabled, List<String> excluded) {

    static CollectionSettings read(Section contacts) {
        contacts.allow("collect", "exclude");
        return new CollectionSettings(
                contacts.optional("collect").map(Value::flag).orElse(false),
                contacts.restriction("exclude").orElse(List.of()).stream()
                        .map(CollectionSettings::exclusion)
                        .toList());
    }

    /** A domain covers its subdomains. */
    public boolean excludes(String address) {
        String domain = "." + Texts.domainOf(address);
        return excluded.stream()
                .anyMatch(entry -> entry.startsWith("@")
                        ? domain.endsWith("." + entry.substring(1))
                        : entry.equals(Texts.caseless(address)));
    }

    private static String exclusion(Value value) {
        if (!AccountSettings.ADDRESS
                .matcher(value.text().replaceFirst("^@", "anybody@"))
                .matches()) {
            throw value.refused("is neither an address nor a domain such as \"@example.org\"");
        }
        return Texts.caseless(value.text());
    }
}
