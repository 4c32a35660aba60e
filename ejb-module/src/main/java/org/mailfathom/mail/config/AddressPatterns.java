package org.mailfathom.mail.config;

import com.google.common.base.CharMatcher;
import com.google.common.net.InternetDomainName;
import java.util.List;
import org.mailfathom.platform.config.YamlValue;
import org.mailfathom.platform.core.Texts;

/** A list of addresses and {@code @domain}s. A domain covers its subdomains. */
public record AddressPatterns(List<String> entries) {
    static AddressPatterns read(List<YamlValue> values) {
        return new AddressPatterns(values.stream().map(AddressPatterns::entry).toList());
    }

    public boolean cover(String address) {
        String domain = "." + Texts.domainOf(address);
        return entries.stream()
                .anyMatch(entry -> entry.startsWith("@")
                        ? domain.endsWith("." + entry.substring(1))
                        : entry.equals(Texts.addressKey(address)));
    }

    /** A domain is also taken as people write it elsewhere: {@code example.org} or {@code *@example.org}. */
    private static String entry(YamlValue value) {
        String entry = Texts.caseless(value.text()).replaceFirst("^\\*@", "@");
        String domain = Texts.domainOf(value.text());
        String local = entry.substring(0, Math.max(0, entry.lastIndexOf('@')));
        if (!InternetDomainName.isValid(domain)
                || !CharMatcher.ascii().matchesAllOf(domain)
                || domain.endsWith(".")
                || local.contains("*")
                || !(entry.contains("@") || domain.contains("."))
                || !(local.isEmpty() || AccountSettings.ADDRESS.matcher(entry).matches())) {
            throw value.refused(
                    "is neither an address nor a domain such as \"@example.org\", which covers its subdomains");
        }
        return local + "@" + domain;
    }
}
